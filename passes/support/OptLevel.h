#ifndef NVPTX_OPT_PASSES_SUPPORT_OPTLEVEL_H
#define NVPTX_OPT_PASSES_SUPPORT_OPTLEVEL_H

namespace nvptxopt {

enum class OptLevel { Default, O0, O1, O2, O3, Os, Oz };

/// The level as pipelines spell it, such as "O3".
inline const char *nameOf(OptLevel Level) {
  constexpr const char *Names[] = {"", "O0", "O1", "O2", "O3", "Os", "Oz"};
  return Names[static_cast<int>(Level)];
}

} // namespace nvptxopt

#endif
