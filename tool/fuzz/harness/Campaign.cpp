#include "tool/fuzz/harness/Campaign.h"
#include "tool/fuzz/harness/Findings.h"
#include "tool/fuzz/harness/Worker.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <list>
#include <thread>

#include <sys/resource.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace nvptxopt::fuzz {
namespace {

constexpr double SecondsBetweenProgress = 10;
constexpr unsigned SeedsPerSecondRun = 8;
constexpr uint64_t MostSeedsShown = 10;

struct Batch {
  uint64_t FirstSeed;
  unsigned Count;
  Worker Process;
};

struct Smallest {
  std::string Path;
  size_t Size = SIZE_MAX;
  uint64_t Count = 0;
};

struct Campaign {
  const CampaignOptions &Options;
  raw_ostream &Out;
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  std::list<Batch> Running;
  Tally Figures;
  /// By signature.
  std::map<std::string, Smallest> Findings;

  double seconds() const {
    return (std::chrono::steady_clock::now() - Start) / 1.0s;
  }
  bool mayGoOn() const {
    return !(Options.Seconds && seconds() >= Options.Seconds) &&
           !(Options.StopAtFinding && Figures.Findings);
  }

  Case caseOf(uint64_t Seed) const;
  void start(uint64_t FirstSeed, unsigned Count);
  Error record(uint64_t Seed, const Report &R);
  Error collect();
  Error run();
};

} // namespace

Case Campaign::caseOf(uint64_t Seed) const {
  return generateCase(Choices(Seed), Options.Fixed);
}

void Campaign::start(uint64_t FirstSeed, unsigned Count) {
  Out.flush();
  auto Check = [&](unsigned Position) {
    uint64_t Seed = FirstSeed + Position;
    Checks Which = Options.Which;
    Which.Thorough &=
        Options.ThoroughEvery && Seed % Options.ThoroughEvery == 0;
    Which.RunsPassesTwice = Which.Thorough || Seed % SeedsPerSecondRun == 0;
    return check(caseOf(Seed), Which);
  };
  Running.push_back(
      {FirstSeed, Count, Worker(Count, Options.Which.Seconds, Check)});
}

Error Campaign::record(uint64_t Seed, const Report &R) {
  Figures.add(R);
  if (!R.Broken)
    return Error::success();
  Smallest &Kind = Findings[R.signature()];
  if (!Kind.Count++)
    Kind.Path = formatv("{0}/finding-{1}.ll", Options.FindingsFolder, Seed);
  // Several faults can hide behind one signature.
  if (Kind.Count <= MostSeedsShown)
    Out << formatv("{0,6:F1} s: seed {1}: {2}\n", seconds(), Seed, R.finding());
  Case Subject = caseOf(Seed);
  if (Subject.IR.size() >= Kind.Size)
    return Error::success();
  Kind.Size = Subject.IR.size();
  if (std::error_code Code =
          sys::fs::create_directories(Options.FindingsFolder))
    return createFileError(Options.FindingsFolder, Code);
  return saveFinding(Subject, Options.Which, R, Kind.Path, Options.Program);
}

Error Campaign::collect() {
  for (auto It = Running.begin(); It != Running.end();) {
    std::optional<std::vector<Report>> Reports =
        It->Process.collect(/*Wait=*/false);
    if (!Reports) {
      ++It;
      continue;
    }
    for (auto [I, R] : enumerate(*Reports))
      if (Error Failure = record(It->FirstSeed + I, R))
        return Failure;
    if (Reports->size() < It->Count && mayGoOn())
      start(It->FirstSeed + Reports->size(), It->Count - Reports->size());
    It = Running.erase(It);
  }
  return Error::success();
}

Error Campaign::run() {
  double NextProgress = SecondsBetweenProgress;
  for (uint64_t Started = 0;; std::this_thread::sleep_for(5ms)) {
    if (Error Failure = collect())
      return Failure;
    while (Running.size() < Options.Jobs && Started < Options.Count &&
           mayGoOn()) {
      unsigned Count =
          std::min<uint64_t>(Worker::MaxCases, Options.Count - Started);
      start(Options.FirstSeed + Started, Count);
      Started += Count;
    }
    if (Running.empty())
      return Error::success();
    if (seconds() >= NextProgress) {
      Figures.printProgress(Out, seconds());
      Out.flush();
      NextProgress += SecondsBetweenProgress;
    }
  }
}

static double cpuSecondsOfChildren() {
  rusage Usage{};
  getrusage(RUSAGE_CHILDREN, &Usage);
  return Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec +
         (Usage.ru_utime.tv_usec + Usage.ru_stime.tv_usec) / 1e6;
}

Expected<std::vector<std::string>> runCampaign(const CampaignOptions &Options,
                                               raw_ostream &Out) {
  Campaign C{Options, Out};
  if (Error Failure = C.run())
    return Failure;
  C.Figures.printSummary(Out, C.seconds(), cpuSecondsOfChildren());
  std::vector<std::string> Files;
  for (const auto &[Signature, Kind] : C.Findings) {
    Out << formatv("{0}: {1} ({2} cases)\n", Kind.Path, Signature, Kind.Count);
    Files.push_back(Kind.Path);
  }
  return Files;
}

} // namespace nvptxopt::fuzz
