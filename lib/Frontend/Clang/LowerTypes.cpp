// Types and qualified names.

#include "Lowering.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace wavelift {
namespace {

TypeKind kindOf(QualType Of) {
  if (Of->isVoidType())
    return TypeKind::Void;
  if (Of->isBooleanType())
    return TypeKind::Bool;
  if (Of->isIntegralOrEnumerationType())
    return TypeKind::Integer;
  if (Of->isRealFloatingType())
    return TypeKind::Floating;
  if (Of->isPointerType() || Of->isNullPtrType())
    return TypeKind::Pointer;
  if (Of->isReferenceType())
    return TypeKind::Reference;
  if (Of->isArrayType())
    return TypeKind::Array;
  return Of->isRecordType() ? TypeKind::Record : TypeKind::Unknown;
}

bool hasLayout(const RecordDecl *Record) {
  Record = Record->getDefinition();
  return Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
         !Record->isDependentContext();
}

bool hasSize(QualType Of) {
  if (Of->isDependentType() || Of->containsErrors() || Of->isIncompleteType() ||
      Of->isUndeducedType() || Of->isPlaceholderType() ||
      Of->isFunctionType() || Of->isVariablyModifiedType())
    return false;
  const RecordDecl *Record = Of->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || hasLayout(Record);
}

} // namespace

const Type *Lowering::typeOf(QualType Of) {
  Of = Of.isNull() ? Context.DependentTy : Context.getCanonicalType(Of);
  if (const Type *Known = Types.lookup(Of.getAsOpaquePtr()))
    return Known;
  auto *Lowered = new (Unit.Arena) Type;
  Types[Of.getAsOpaquePtr()] = Lowered;
  Lowered->Kind = kindOf(Of);
  Lowered->IsSigned = Of->isSignedIntegerOrEnumerationType();
  Lowered->IsConst = Of.isConstQualified();
  Lowered->IsVolatile = Of.isVolatileQualified();
  if (hasSize(Of))
    Lowered->Size = Context.getTypeSizeInChars(Of).getQuantity();
  if (const ArrayType *Array = Context.getAsArrayType(Of))
    Lowered->Element = typeOf(Array->getElementType());
  else if (Of->isNullPtrType())
    Lowered->Element = typeOf(Context.VoidTy);
  else if (Of->isPointerOrReferenceType())
    Lowered->Element = typeOf(Of->getPointeeType());
  else
    describeRecord(*Lowered, Of);
  return Lowered;
}

void Lowering::describeRecord(Type &Lowered, QualType Of) {
  ArrayRef<TemplateArgument> Arguments;
  if (const TagDecl *Tag = Of->getAsTagDecl()) {
    const NamedDecl *Typedef = Tag->getTypedefNameForAnonDecl();
    Lowered.Name = nameOf(Typedef ? *Typedef : *Tag);
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
      Arguments = Instance->getTemplateArgs().asArray();
  } else if (const auto *Use = Of->getAs<TemplateSpecializationType>()) {
    if (const TemplateDecl *D = Use->getTemplateName().getAsTemplateDecl())
      Lowered.Name = nameOf(*D);
  } else if (const auto *Nested = Of->getAs<DependentNameType>()) {
    NestedNameSpecifier Outer = Nested->getQualifier();
    if (Outer.getKind() == NestedNameSpecifier::Kind::Type)
      if (StringRef Name = typeOf({Outer.getAsType(), 0})->Name; !Name.empty())
        Lowered.Name =
            Saver.save(Name + "::" + Nested->getIdentifier()->getName());
  }
  SmallVector<int64_t> Values;
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Integral)
      Values.push_back(Argument.getAsIntegral().tryExtValue().value_or(0));
  Lowered.Arguments = keep<int64_t>(Values);
}

StringRef Lowering::nameOf(const NamedDecl &D) {
  if (auto Known = Names.find(&D); Known != Names.end())
    return Known->second;
  const DeclContext *Outer = D.getDeclContext()->getRedeclContext();
  const auto *Scope = dyn_cast<NamedDecl>(Outer);
  StringRef Prefix = Scope && !isa<FunctionDecl>(Scope) ? nameOf(*Scope) : "";
  std::string Own;
  if (isa<CXXConstructorDecl>(D))
    Own = Scope->getNameAsString();
  else if (const auto *Space = dyn_cast<NamespaceDecl>(&D);
           !Space || !Space->isInline())
    Own = D.getDeclName().getAsString();
  // CUB's stand-ins are in a namespace of their own, which hipCUB's share.
  if (Own == "__wavelift_cub")
    Own = "cub";
  StringRef Separator = Prefix.empty() || Own.empty() ? "" : "::";
  return Names[&D] = Saver.save(Prefix + Separator + Own);
}

int64_t Lowering::offsetOf(const FieldDecl &Field) {
  if (Field.isInvalidDecl() || !hasLayout(Field.getParent()))
    return -1;
  return int64_t(Context.getFieldOffset(&Field) / 8);
}

int64_t Lowering::offsetOf(QualType Derived, QualType Base) {
  const CXXRecordDecl *Class = Derived->getAsCXXRecordDecl();
  if (!Class || !hasLayout(Class))
    return -1;
  for (const CXXBaseSpecifier &Direct : Class->getDefinition()->bases())
    if (!Direct.isVirtual() &&
        Context.hasSameUnqualifiedType(Direct.getType(), Base))
      return Context.getASTRecordLayout(Class)
          .getBaseClassOffset(Base->getAsCXXRecordDecl())
          .getQuantity();
  return -1;
}

} // namespace wavelift
