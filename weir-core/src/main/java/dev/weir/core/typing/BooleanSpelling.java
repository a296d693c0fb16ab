package dev.weir.core.typing;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Locale;

/** Reads the words for true and for false, in any letter case. */
record BooleanSpelling(List<String> yes, List<String> no) implements Spelling {
  static final BooleanSpelling USUAL =
      new BooleanSpelling(
          List.of("true", "t", "yes", "y", "1"), List.of("false", "f", "no", "n", "0"));
  static final BooleanSpelling STRICT = new BooleanSpelling(List.of("true"), List.of("false"));

  static BooleanSpelling of(String pair) {
    String[] words = pair.toLowerCase(Locale.ROOT).split("/", -1);
    if (words.length != 2
        || words[0].isBlank()
        || words[1].isBlank()
        || words[0].strip().equals(words[1].strip())) {
      throw new IllegalArgumentException(
          "write the word for true, a slash and the word for false, as in on/off");
    }
    return new BooleanSpelling(List.of(words[0].strip()), List.of(words[1].strip()));
  }

  @Override
  public String label() {
    return yes.get(0) + "/" + no.get(0);
  }

  @Override
  public boolean isPlain() {
    return yes.contains("true") && no.contains("false");
  }

  @Override
  public boolean suits(Type type) {
    return type.equals(Type.BOOLEAN);
  }

  @Override
  public Expr fits(Expr text) {
    return isAny(text, Sql.concat(yes, no));
  }

  @Override
  public Expr value(Expr text, Type type, ValueAdjustment adjustment) {
    return isAny(text, yes).onlyIf(fits(text));
  }

  @Override
  public String expectation(Type type) {
    return "a boolean (" + String.join(", ", yes) + " or " + String.join(", ", no) + ")";
  }

  private static Expr isAny(Expr text, List<String> words) {
    return Sql.in(Sql.call(Fn.LOWER, text), words.stream().map(Sql::literal).toList());
  }
}
