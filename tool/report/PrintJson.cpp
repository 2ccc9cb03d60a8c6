#include "tool/report/Report.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace nvptxopt {

/// Rises when a field changes its meaning or goes; new fields leave it alone.
static constexpr int FormatVersion = 1;

/// Names in IR are any bytes, and JSON is Unicode. Empty means unknown.
static json::Value text(const std::string &Text) {
  if (Text.empty())
    return nullptr;
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

static void print(json::OStream &Json, const std::string &Name) {
  Json.value(text(Name));
}

static void print(json::OStream &Json,
                  const std::pair<std::string, std::string> &Renamed) {
  Json.object([&] {
    Json.attribute("from", text(Renamed.first));
    Json.attribute("to", text(Renamed.second));
  });
}

static void print(json::OStream &Json, const KeptCopy &Copy) {
  Json.object([&] {
    Json.attribute("function", text(Copy.Function));
    Json.attribute("pass", text(Copy.Pass));
    Json.attribute("reason", text(Copy.Reason));
  });
}

static void print(json::OStream &Json, const ParameterReport &Param) {
  Json.object([&] {
    Json.attribute("name", text(Param.Name));
    Json.attribute("offset", Param.Offset);
    Json.attribute("size", Param.Size);
    Json.attribute("alignment", Param.Alignment);
    Json.attribute("kind", text(Param.Kind));
    Json.attribute("type", text(Param.Type));
    Json.attribute("source_type", text(Param.SourceType));
    Json.attribute("address_space", text(Param.AddressSpace));
    Json.attribute("access", text(Param.Access));
  });
}

static void printFields(json::OStream &Json, const PtxasReport &Figures) {
  Json.attribute("registers", Figures.Registers);
  Json.attribute("spill_store_bytes", Figures.SpillStoreBytes);
  Json.attribute("spill_load_bytes", Figures.SpillLoadBytes);
  if (const std::optional<Occupancy> &Fills = Figures.Fills)
    Json.attributeObject("occupancy", [&] {
      Json.attribute("block_threads", Fills->BlockThreads);
      Json.attribute("blocks", Fills->Blocks);
      Json.attribute("warps", Fills->Warps);
      Json.attribute("max_warps", Fills->MaxWarps);
      Json.attribute("limited_by", Fills->LimitedBy);
    });
}

static void print(json::OStream &Json, const KernelReport &Kernel);

template <typename T>
static void printList(json::OStream &Json, StringRef Key,
                      const std::vector<T> &List) {
  Json.attributeArray(Key, [&] {
    for (const T &Each : List)
      print(Json, Each);
  });
}

static void print(json::OStream &Json, const KernelReport &Kernel) {
  Json.object([&] {
    Json.attribute("name", text(Kernel.Name));
    Json.attribute("demangled_name", text(Kernel.DemangledName));
    Json.attribute("parameter_bytes", Kernel.ParameterBytes);
    printList(Json, "parameters", Kernel.Parameters);
    Json.attributeObject("launch_bounds", [&] {
      for (const auto &[Directive, Numbers] : Kernel.LaunchBounds)
        Json.attribute(Directive, Numbers);
    });
    Json.attribute("shared_bytes", Kernel.SharedBytes);
    Json.attribute("dynamic_shared", Kernel.HasDynamicShared);
    Json.attribute("local_bytes", Kernel.LocalBytes);
    Json.attribute("local_bytes_are_minimum", Kernel.LocalBytesAreMinimum);
    Json.attribute("generic_accesses", Kernel.GenericAccesses);
    if (Kernel.Assembled)
      printFields(Json, *Kernel.Assembled);
    printList(Json, "textures", Kernel.Textures);
    printList(Json, "surfaces", Kernel.Surfaces);
    printList(Json, "samplers", Kernel.Samplers);
    printList(Json, "kept_copies", Kernel.KeptCopies);
  });
}

void printJson(const ModuleReport &Report, raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", FormatVersion);
    Json.attribute("triple", text(Report.Triple));
    Json.attribute("target", text(Report.Cpu));
    Json.attribute("ptx_version", text(Report.PtxVersion));
    printList(Json, "renamed", Report.Renamed);
    printList(Json, "kernels", Report.Kernels);
  });
  Out << '\n';
}

} // namespace nvptxopt
