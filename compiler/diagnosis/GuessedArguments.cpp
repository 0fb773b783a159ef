// guessed-arguments: the types that are shown rest on arguments that nobody gave.

#include "compiler/diagnosis/Rules.h"

#include "compiler/support/Format.h"

namespace tilescope::diagnosis {

void findGuessedArguments(const Subject &subject, Findings &findings) {
  std::vector<std::string> guessed;
  for (const Argument &argument : subject.launch.arguments)
    if (argument.origin == ArgumentOrigin::Guess)
      guessed.push_back(argument.name);
  if (guessed.empty())
    return;
  std::string cause = subject.launch.site.valid()
                          ? format("the launch on line {0} does not show every argument",
                                   subject.launch.site.begin.line)
                          : format("no launch of {0} gives every argument", subject.kernel.name);
  findings.push_back(
      {Severity::Note, rules::guessedArguments, subject.kernel.nameSpan,
       format("{0}, so {1} guessed: {2}", cause, guessed.size() == 1 ? "this is" : "these are",
              llvm::join(guessed, ", "))});
}

} // namespace tilescope::diagnosis
