// Tells which casts read an object as a record that it is unlike.
#include "checks/frontend/Lowering.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether \p Whole begins with \p Part, as C spells inheritance.
static bool beginsWith(const RecordDecl *Whole, const RecordDecl &Part) {
  return Whole &&
         (declaresSameEntity(Whole, &Part) ||
          (!Whole->field_empty() &&
           beginsWith(Whole->field_begin()->getType()->getAsRecordDecl(),
                      Part)));
}

bool Lowering::haveMatchingFields(const RecordDecl &Left,
                                  const RecordDecl &Right) {
  const auto Covers = [&](const RecordDecl &Whole, const RecordDecl &Part) {
    return beginsWith(&Whole, Part) ||
           all_of(Part.fields(), [&](const FieldDecl *Field) {
             const auto *Twin =
                 Whole.lookup(Field->getDeclName()).find_first<FieldDecl>();
             if (!Twin || std::string(keyOf(*Twin)) != keyOf(*Field))
               return false;
             const RecordDecl *Own = Field->getType()->getAsRecordDecl();
             const RecordDecl *Other = Twin->getType()->getAsRecordDecl();
             return !Own || !Other || haveMatchingFields(*Own, *Other);
           });
  };
  return Covers(Left, Right) || Covers(Right, Left);
}

bool Lowering::readsAsOtherRecord(const CastExpr &Cast) {
  QualType From = Cast.getSubExpr()->getType();
  QualType To = Cast.getType();
  if (Cast.getCastKind() == CK_BitCast) {
    From = From->getPointeeType();
    To = To->getPointeeType();
  }
  if (From.isNull() || To.isNull() || !To->isRecordType() ||
      To->isIncompleteType() || From->isIncompleteType())
    return false;
  if (const RecordDecl *Actual = From->getAsRecordDecl())
    return !haveMatchingFields(*Actual, *To->getAsRecordDecl());
  return From->isArithmeticType() && !From->isAnyCharacterType();
}

} // namespace backend_tidy::flow
