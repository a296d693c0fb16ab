package dev.weir.core.typing;

import dev.weir.core.Lists;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a column whose {@code parse} lists several spellings. Their order means nothing: a value
 * that two of them read differently is invalid.
 *
 * @param members the spellings, among which {@code iso} has become the plain one of each kind
 */
record SpellingList(List<String> labels, List<Spelling> members) implements Spelling {
  /** Returns a spelling that also reads the form in which a format hands over its typed values. */
  static Spelling with(Spelling ofText, Spelling ofTyped) {
    return new SpellingList(ofText.labels(), List.of(ofText, ofTyped));
  }

  @Override
  public String label() {
    return labels.size() == 1 ? labels.get(0) : labels.stream().sorted().toList().toString();
  }

  @Override
  public Spelling forType(Type type) {
    List<Spelling> own = Lists.filter(members, member -> member.suits(type));
    return own.size() == 1 ? own.get(0) : new SpellingList(labels, own);
  }

  @Override
  public List<Spelling> remembered() {
    return members.stream().flatMap(member -> member.remembered().stream()).toList();
  }

  @Override
  public boolean isPlain() {
    return false;
  }

  @Override
  public boolean suits(Type type) {
    return members.stream().anyMatch(member -> member.suits(type));
  }

  @Override
  public boolean hasLocalTimes() {
    return members.stream().anyMatch(Spelling::hasLocalTimes);
  }

  @Override
  public boolean needsPercentSign() {
    return members.stream().allMatch(Spelling::needsPercentSign);
  }

  @Override
  public Expr fits(Expr text) {
    return Sql.or(members.stream().map(member -> member.fits(text)));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    List<Expr> values = Lists.map(members, member -> member.value(text, type, adjustment));
    return new Expr.Call(Fn.COALESCE, values).onlyIf(Sql.not(isDisputed(text, type)));
  }

  @Override
  public Expr objection(Expr text, Type type, ValueAdjustment adjustment) {
    Expr own =
        members.stream()
            .map(member -> member.objection(text, type, adjustment))
            .filter(objection -> !objection.equals(Sql.NULL))
            .reduce(Expr::orElse)
            .orElse(Sql.NULL);
    Expr reason = Sql.literal("ambiguous, because the spellings in `parse` read it differently");
    return Sql.ifElse(isDisputed(text, type), reason, own);
  }

  private Expr isDisputed(Expr text, Type type) {
    List<Expr> disputes = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      for (Spelling other : members.subList(0, i)) {
        Spelling one = members.get(i);
        Expr differ = meaning(one, text, type).ne(meaning(other, text, type)).isTrue();
        disputes.add(Sql.ifElse(Sql.and(one.fits(text), other.fits(text)), differ, Sql.FALSE));
      }
    }
    return Sql.or(disputes.stream());
  }

  /** Reads into a wide type, because 1.234 is still ambiguous where only 1234 fits the column. */
  private static Expr meaning(Spelling spelling, Expr text, Type type) {
    Type wide = type.isNumber() ? Type.DOUBLE : type.isTime() ? Type.TIMESTAMPTZ : type;
    return spelling.value(text, wide, ValueAdjustment.LENIENT);
  }

  @Override
  public String expectation(Type type) {
    String article = type.equals(Type.INT) ? "an " : "a ";
    return article + type + " written as " + String.join(" or as ", labels);
  }
}
