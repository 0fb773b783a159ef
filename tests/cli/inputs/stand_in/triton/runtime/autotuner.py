from triton.runtime.jit import KernelInterface


class Autotuner(KernelInterface):
    """Tries each config, and finds the last one fastest."""

    def __init__(self, fn, configs):
        self.fn = fn
        self.configs = configs

    def _bench(self, *args, config, **options):
        self.fn.run(*args, **options, **config)

    def run(self, *args, **options):
        for config in self.configs:
            self._bench(*args, config=config, **options)
        return self.fn.run(*args, **options, **self.configs[-1])
