#pragma once

// The guesser reads Triton's Python, so a Java kernel is spelt in that, loosely, to be guessed.
// Only the guesses are taken from the copy.

#include "compiler/frontend/java/Signature.h"

namespace tilescope::frontend::java {

/// Gives `launch` a value for each parameter that it lacks, in their order, and a grid.
void guessMissing(const Node &kernel, const Signature &signature, const Fields &fields,
                  Launch &launch);

} // namespace tilescope::frontend::java
