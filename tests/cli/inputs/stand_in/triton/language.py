class constexpr:
    pass


class dtype:
    def __str__(self):
        return "fp16"


float16 = dtype()
