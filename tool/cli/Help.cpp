#include "tool/cli/Help.h"
#include "passes/Registry.h"
#include "passes/workarounds/Workarounds.h"
#include "tool/cli/Options.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace nvptxopt {

constexpr StringRef Summary = "compile LLVM IR from any GPU frontend to PTX";

constexpr StringRef Usage = "usage: nvptx-opt [options] [input...]\n";

constexpr StringRef MainOptions =
    R"(Links LLVM IR (.ll, bitcode, archives), runs the NVPTX passes, writes IR or PTX.

  -o FILE, -S, --emit=FORMAT            ll, bc, ptx, cubin or fatbin
  -O0 .. -O3, -Os, -Oz                  from -O1 up, add LLVM's optimiser
  -passes=PIPELINE                      run exactly these; see --list-passes
  -mcpu=sm_NN, -mattr=+ptxNN            otherwise from the module, or sm_75
  --kernel=NAME                         make a function a kernel
  --link=FILE, --relocatable            add a library; allow unresolved symbols
  --ftz, --prec-div, --prec-sqrt, --fmad   as in nvcc; each takes =false
  -g                                    keep full debug info when optimising
  -j N                                  threads; the output never depends on it
  --diff, --diff-html=FILE              show what each pass changed
  --report[=FILE]                       parameters and memory of each kernel
  -pass-remarks[-missed]=REGEX          explain the passes' decisions
  --wrap clang++ ARGS...                build a CUDA program with our kernels
  --help-all, --version
)";

constexpr StringRef Examples =
    R"(  nvptx-opt kernel.ll -O3 -mcpu=sm_90 -o kernel.ptx
  nvptx-opt kernel.bc helpers.bc -O2 --report -o all.cubin
  nvptx-opt --wrap clang++ -O3 --offload-arch=sm_90 -c app.cu
)";

static std::string synopsis(const Option &Entry) {
  std::string Value = Entry.ValueName.str();
  if (Entry.Rule == Option::Flag)
    return spelling(Entry);
  if (Entry.Rule == Option::Optional)
    return spelling(Entry) + "[=" + Value + "]";
  return spelling(Entry) + (Entry.Name.size() == 1 ? " " : "=") + Value;
}

static void printRow(raw_ostream &Out, StringRef Term, StringRef Meaning) {
  Out << "  " << left_justify(Term, 30) << "  " << Meaning << '\n';
}

static void printAllOptions(raw_ostream &Out) {
  Out << Usage;
  for (const OptionGroup &Group : optionTable()) {
    Out << '\n' << Group.Title << ":\n";
    for (const Option &Entry : Group.Options)
      printRow(Out, synopsis(Entry), Entry.Help);
  }
}

static std::string synopsis(const RegisteredPass &Pass) {
  if (Pass.Parameters.empty())
    return Pass.Name.str();
  return (Pass.Name + "[<" + Pass.Parameters + ">]").str();
}

static std::string roff(StringRef Text) {
  std::string Escaped;
  for (char Letter : Text)
    Escaped += Letter == '-' ? "\\-" : std::string(1, Letter);
  return Escaped;
}

static void printManPage(raw_ostream &Out) {
  auto Item = [&](StringRef Term, StringRef Meaning) {
    Out << ".TP\n\\fB" << roff(Term) << "\\fR\n\\&" << roff(Meaning) << '\n';
  };
  Out << ".TH NVPTX-OPT 1 \"\" \"nvptx-opt " NVPTX_OPT_VERSION "\"\n"
      << ".SH NAME\nnvptx\\-opt \\- " << Summary << '\n'
      << ".SH SYNOPSIS\n\\fBnvptx\\-opt\\fR [options] [input...]\n"
      << ".SH OPTIONS\nEach option takes one or two dashes, and a value after "
         "= or a space. @FILE reads more arguments.\n";
  for (const OptionGroup &Group : optionTable()) {
    Out << ".SS " << Group.Title << '\n';
    for (const Option &Entry : Group.Options)
      Item(synopsis(Entry), Entry.Help);
  }
  Out << ".SH PASSES\n";
  for (const RegisteredPass &Pass : registeredPasses())
    Item(synopsis(Pass), Pass.Description);
  Out << ".SH EXIT STATUS\n0 done, 1 input rejected, 2 usage, 70 a fault in "
         "the tool.\n.SH EXAMPLES\n.nf\n"
      << roff(Examples) << ".fi\n";
}

static void printBashCompletion(raw_ostream &Out) {
  std::string Names, Choices;
  for (const OptionGroup &Group : optionTable())
    for (const Option &Entry : Group.Options) {
      Names += " " + spelling(Entry);
      std::string Words = Entry.ValueName.str();
      replace(Words, '|', ' ');
      if (Entry.Name == "passes") {
        Words.clear();
        for (const RegisteredPass &Pass : registeredPasses())
          Words += Pass.Name.str() + " ";
      }
      if (Words != Entry.ValueName)
        Choices += "    " + spelling(Entry) + ") words='" + Words + "' ;;\n";
    }
  Out << R"(# bash completion for nvptx-opt
_nvptx_opt() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD-1]} words=
  [[ $word == = ]] && word=
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD-2]}
  case $option in
)" << Choices
      << "  esac\n  [[ $word == -* ]] && words='" << Names << R"('
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _nvptx_opt nvptx-opt
)";
}

std::string helpText(Action What) {
  std::string Text;
  raw_string_ostream Out(Text);
  switch (What) {
  case Action::Compile:
  case Action::Wrap:
  case Action::Help:
    Out << Usage << MainOptions << "\nexamples:\n" << Examples;
    break;
  case Action::FullHelp:
    printAllOptions(Out);
    break;
  case Action::Version:
    Out << "nvptx-opt " NVPTX_OPT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    break;
  case Action::ListPasses:
    for (const RegisteredPass &Pass : registeredPasses())
      printRow(Out, synopsis(Pass), Pass.Description);
    break;
  case Action::ListWorkarounds:
    for (const Workaround &Bug : workarounds())
      printRow(Out, Bug.Id.str(),
               (Bug.Culprit + ": " + Bug.Fault +
                (Bug.Report.empty() ? "" : "; see ") + Bug.Report)
                   .str());
    break;
  case Action::ManPage:
    printManPage(Out);
    break;
  case Action::BashCompletion:
    printBashCompletion(Out);
    break;
  }
  return Text;
}

} // namespace nvptxopt
