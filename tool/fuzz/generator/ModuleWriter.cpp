#include "tool/fuzz/generator/ModuleWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace nvptxopt::fuzz {

std::string Place::pointerType() const {
  return Space == ADDRESS_SPACE_GENERIC ? "ptr"
                                        : fill("ptr addrspace($)", {Space});
}

std::string fill(std::string_view Pattern, Pieces Values) {
  std::string Text;
  for (const Piece &Value : Values) {
    size_t Mark = Pattern.find('$');
    Text.append(Pattern.substr(0, Mark)).append(Value.Text);
    Pattern.remove_prefix(Mark + 1);
  }
  return Text.append(Pattern);
}

unsigned ModuleWriter::anyAlignment(const Shape &S) {
  return Dice.oneIn(3) ? std::max(S.Alignment, Dice.from({4U, 8U, 16U}))
                       : S.Alignment;
}

std::string ModuleWriter::define(const std::string &Name,
                                 const std::string &Text) {
  Definitions.try_emplace(Name, Text + "\n");
  return Name;
}

std::string ModuleWriter::defineVariable(const std::string &Name,
                                         const std::string &Kind,
                                         const std::string &Rest) {
  std::string Text = fill("$ = $ $", {Name, Kind, Rest});
  if (HasDebugInfo && !Definitions.contains(Name)) {
    std::string Variable = metadata(
        fill("distinct !DIGlobalVariable(name: \"$\", scope: $, file: $, "
             "type: $, isLocal: false, isDefinition: true)",
             {Name.substr(1), Unit, File, IntType}));
    Text += ", !dbg " + DescribedVariables.emplace_back(metadata(
                            fill("!DIGlobalVariableExpression(var: $, expr: "
                                 "!DIExpression())",
                                 {Variable})));
  }
  return define(Name, Text);
}

std::string ModuleWriter::metadata(const std::string &Node) {
  std::string Name = fill("!$", {unique()});
  Metadata += Name + " = " + Node + "\n";
  return Name;
}

std::string ModuleWriter::constantOf(const Shape &S) {
  if (S.Kind == Shape::Pointer)
    return globalRow();
  if (S.Kind == Shape::Integer)
    return std::to_string(Dice.below(S.Count == 8 ? 128 : 30000));
  if (S.Kind == Shape::OtherScalar)
    return fill("bitcast (i$ $ to $)", {S.Count, Dice.below(1 << 30), &S});

  llvm::SmallVector<std::string> Items;
  for (unsigned I = 0; I < S.memberCount(); ++I)
    Items.push_back(S.member(I)->Text + " " + constantOf(*S.member(I)));
  return fill(S.Kind == Shape::Array ? "[$]"
              : S.IsPacked           ? "<{ $ }>"
                                     : "{ $ }",
              {llvm::join(Items, ", ")});
}

std::string ModuleWriter::globalRow() {
  return fill("addrspacecast (ptr addrspace(1) $ to ptr)",
              {defineVariable("@row", "addrspace(1) global",
                              fill("[$ x i32] zeroinitializer, align 16",
                                   {4 * ThreadsInGrid}))});
}

std::string ModuleWriter::sharedRow(unsigned Number) {
  return fill(
      "addrspacecast (ptr addrspace(3) $ to ptr)",
      {defineVariable(fill("@tile$", {Number}), "internal addrspace(3) global",
                      fill("[$ x i32] undef, align 16", {4 * ThreadsInGrid}))});
}

std::string ModuleWriter::texture(unsigned Number) {
  std::string Name = fill("@texture$", {Number});
  if (!Definitions.contains(Name))
    Annotations.push_back(
        metadata(fill("!{ptr addrspace(1) $, !\"texture\", i32 1}", {Name})));
  return defineVariable(Name, "addrspace(1) externally_initialized global",
                        "i64 undef, align 8");
}

std::string ModuleWriter::edgeTable(const Number &Element) {
  std::string Name = "@edges_" + Element.text();
  if (Definitions.contains(Name))
    return Name;
  std::vector<llvm::APInt> Edges = Element.edges();
  llvm::SmallVector<std::string> Items;
  for (unsigned I = 0; I < EdgeCount; ++I) {
    auto Edge = Edges.begin() + Dice.below(Edges.size());
    Items.push_back(fill(
        "$ $", {Element.asInteger(), Element.asInteger().constant(*Edge)}));
    Edges.erase(Edge);
  }
  return defineVariable(
      Name, "addrspace(1) externally_initialized global",
      fill("[$ x $] [$], align 16",
           {EdgeCount, Element.asInteger(), llvm::join(Items, ", ")}));
}

std::string ModuleWriter::anyLinkage() {
  if (Allowed.TwoModules && !Dice.oneIn(3))
    return Dice.from({"", "linkonce_odr ", "weak "});
  return Dice.from(
      {"internal ", "internal ", "internal ", "", "linkonce_odr ", "weak "});
}

std::string ModuleWriter::anyDeviceAttributes() {
  std::string Text = Dice.from(
      {"", " noinline", " noinline", " noinline", " noinline optnone"});
  if (Allowed.TwoModules && !Dice.oneIn(3))
    Text += fill(R"( "oracle.module"="$")",
                 {Dice.from({"second", "second", "second", "available"})});
  return Text;
}

std::string ModuleWriter::finish() {
  std::string Text = fill("target triple = \"nvptx64-nvidia-$\"\n\n$\n",
                          {IsOpenCl ? "nvcl" : "cuda", Types.definitions()});
  if (HasShortPointers)
    Text.insert(
        0, "target datalayout = \"e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-"
           "p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n");
  for (const auto &[Name, Definition] : Definitions)
    Text += Definition;
  Text += Functions + "\n";
  if (!Annotations.empty())
    Text += fill("!nvvm.annotations = !{$}\n", {llvm::join(Annotations, ", ")});
  if (HasDebugInfo)
    Text += fill(R"(!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, globals: !{$})
!1 = !DIFile(filename: "generated.cu", directory: "/")
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!3 = !{i32 2, !"Debug Info Version", i32 3}
)",
                 {llvm::join(DescribedVariables, ", ")});
  return Text + Metadata;
}

} // namespace nvptxopt::fuzz
