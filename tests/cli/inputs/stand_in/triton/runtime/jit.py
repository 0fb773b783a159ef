class KernelInterface:
    def __getitem__(self, grid):
        return lambda *args, **options: self.run(*args, grid=grid, warmup=False, **options)


class JITFunction(KernelInterface):
    def __init__(self, fn):
        self.fn = fn
        # What a launch does to its arguments.
        self.effect = lambda *args: None

    def run(self, *args, grid, warmup, **options):
        return self.effect(*args)
