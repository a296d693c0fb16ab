package dev.weir.interop.gx;

import dev.weir.core.Names;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Bounds;
import dev.weir.core.check.Literals;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Ref;
import dev.weir.core.check.RowFilter;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.sql.UserRegex;
import dev.weir.interop.gx.PythonTerm.Kind;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;

/** Filters rows by a pandas query, or by a condition in the {@code col("x")} syntax. */
final class RowCondition implements RowFilter {
  private static final List<String> METHODS =
      List.of(
          "isnull",
          "isna",
          "notnull",
          "notna",
          "between",
          "isin",
          "abs",
          "str.contains",
          "str.startswith",
          "str.endswith",
          "str.len",
          "str.lower");

  /** Says what a comparison with a missing value gives. */
  enum Logic {
    /** It gives false, so its negation keeps the row. */
    PANDAS,
    /** It gives neither true nor false, so the row is dropped either way. */
    SQL
  }

  private final String source;
  private final Logic logic;
  private final RowConditionValues values;
  private final Function<Binding, Expr> condition;

  private RowCondition(String source, Node place, PythonTerm whole, Logic logic) {
    this.logic = logic;
    this.source = source;
    this.values = new RowConditionValues(source, place, this::condition);
    this.condition = condition(whole);
  }

  /** Parses a condition, and reports every mistake that does not depend on the data. */
  static RowCondition of(String source, Node place, Logic logic) {
    return new RowCondition(source, place, PythonParser.parse(source, place), logic);
  }

  /** Parses a condition, with the logic that its syntax belongs to. */
  static RowCondition of(Node source) {
    PythonTerm whole = PythonParser.parse(source.text(), source);
    return new RowCondition(
        source.text(), source, whole, usesCol(whole) ? Logic.SQL : Logic.PANDAS);
  }

  private static boolean usesCol(PythonTerm term) {
    return term.is(Kind.FUNCTION, "col")
        || term.operands().stream().anyMatch(RowCondition::usesCol);
  }

  @Override
  public List<Ref> refs() {
    return values.refs();
  }

  @Override
  public Expr bind(Binding on) {
    return condition.apply(on);
  }

  @Override
  public String toString() {
    return source.strip();
  }

  private Function<Binding, Expr> condition(PythonTerm term) {
    if (term.kind() == Kind.METHOD && !RowConditionValues.isValue(term)) {
      return method(term);
    }
    if (term.kind() == Kind.OPERATOR && !RowConditionValues.isValue(term)) {
      return PythonParser.COMPARISONS.contains(term.text())
          ? comparison(term.text(), term.operand(0), term.operand(1))
          : combination(term);
    }
    if (term.kind() != Kind.BOOLEAN && !RowConditionValues.isColumn(term)) {
      var unused = values.of(term);
      throw values.error("a value stands where a condition must. Compare it with something.");
    }
    return values.of(term).andThen(RowCondition::flag);
  }

  private static Expr flag(Operand flag) {
    if (!flag.type().equals(Type.BOOLEAN)) {
      throw flag.mismatch("true or false in its row condition");
    }
    return flag.value();
  }

  private Function<Binding, Expr> combination(PythonTerm term) {
    List<Function<Binding, Expr>> parts = term.operands().stream().map(this::condition).toList();
    return switch (term.text()) {
      case "not" -> parts.get(0).andThen(this::not);
      case "and" -> on -> Sql.and(parts.stream().map(part -> part.apply(on)));
      default -> on -> Sql.or(parts.stream().map(part -> part.apply(on)));
    };
  }

  private Function<Binding, Expr> comparison(String sign, PythonTerm left, PythonTerm right) {
    if (RowConditionValues.isConstant(left)
        && !RowConditionValues.isConstant(right)
        && !sign.equals("in")) {
      String mirrored = sign.contains("<") ? sign.replace('<', '>') : sign.replace('>', '<');
      return comparison(mirrored, right, left);
    }
    if (sign.equals("!=")) {
      return comparison("==", left, right).andThen(this::not);
    }
    if (sign.equals("in") || (sign.equals("==") && RowConditionValues.isConstant(right))) {
      return among(left, right);
    }
    Function<Binding, Operand> subject = values.against(left, List.of(right));
    if (RowConditionValues.isConstant(right)) {
      Node bound = values.constant(right);
      Bounds range =
          sign.startsWith(">")
              ? new Bounds(bound, null, sign.equals(">"), false)
              : new Bounds(null, bound, false, sign.equals("<"));
      return subject.andThen(value -> range.contain(value).onlyIf(Sql.not(value.isNaN())));
    }
    Fn fn =
        switch (sign) {
          case "<" -> Fn.LT;
          case "<=" -> Fn.LE;
          case ">" -> Fn.GT;
          case ">=" -> Fn.GE;
          default -> Fn.EQ;
        };
    Function<Binding, Operand> other = values.of(right);
    return on -> {
      Operand a = subject.apply(on);
      Operand b = other.apply(on);
      return Sql.call(fn, a.comparableTo(b).present(), b.comparableTo(a).present());
    };
  }

  private Function<Binding, Expr> among(PythonTerm left, PythonTerm right) {
    List<PythonTerm> listed = right.kind() == Kind.LIST ? right.operands() : List.of(right);
    boolean takesMissing =
        right.kind() == Kind.LIST && listed.stream().anyMatch(item -> item.kind() == Kind.NONE);
    List<PythonTerm> present =
        listed.stream().filter(item -> !takesMissing || item.kind() != Kind.NONE).toList();
    List<Node> members = present.stream().map(values::constant).toList();
    Function<Binding, Operand> subject = values.among(left, present);
    return on -> {
      Operand value = subject.apply(on);
      // A value of another type would select no rows, on which most checks pass.
      members.forEach(member -> Literals.require(member, value));
      Expr isListed = value.isAmong(on.members(members, value));
      return takesMissing
          ? Sql.or(value.isMissing(), isListed)
          : isListed.onlyIf(Sql.not(value.isMissing()));
    };
  }

  private Function<Binding, Expr> method(PythonTerm term) {
    PythonTerm receiver = term.operand(0);
    String name = term.text().toLowerCase(Locale.ROOT);
    return switch (name) {
      case "isnull", "isna", "notnull", "notna" -> {
        var unused = values.call(term);
        Function<Binding, Expr> isMissing = values.of(receiver).andThen(Operand::isMissing);
        yield name.startsWith("is") ? isMissing : isMissing.andThen(Sql::not);
      }
      case "isin" -> among(receiver, values.call(term, "values").require("values"));
      case "between" -> between(receiver, values.call(term, "left", "right", "inclusive"));
      case "str.contains" -> {
        PythonArguments call = values.call(term, "pat", "case", "flags", "na", "regex");
        if (call.get("flags").isPresent()) {
          throw values.error("write flags into the pattern, such as (?i).");
        }
        String pattern = values.constant(call.require("pat")).text();
        String regex = isOn(call, "regex") ? pattern : quote(pattern);
        yield search(receiver, call, isOn(call, "case") ? regex : "(?i)" + regex);
      }

      case "str.startswith", "str.endswith" -> {
        PythonArguments call = values.call(term, "pat", "na");
        PythonTerm wanted = call.require("pat");
        List<String> parts =
            (wanted.kind() == Kind.LIST ? wanted.operands() : List.of(wanted))
                .stream().map(part -> quote(values.constant(part).text())).toList();
        String any = parts.isEmpty() ? "(?!)" : "(?:" + String.join("|", parts) + ")";
        yield search(receiver, call, name.equals("str.startswith") ? "^" + any : any + "\\Z");
      }
      default ->
          throw values.error(
              "unknown method '" + term.text() + "'. " + Names.suggest(term.text(), METHODS));
    };
  }

  private Function<Binding, Expr> between(PythonTerm receiver, PythonArguments call) {
    String ends =
        call.get("inclusive")
            .map(values::constant)
            .map(word -> word.oneOf("inclusive", List.of("both", "neither", "left", "right")))
            .orElse("both");
    Function<Binding, Expr> above =
        comparison(ends.matches("both|left") ? ">=" : ">", receiver, call.require("left"));
    Function<Binding, Expr> below =
        comparison(ends.matches("both|right") ? "<=" : "<", receiver, call.require("right"));
    return on -> Sql.and(above.apply(on), below.apply(on));
  }

  private Function<Binding, Expr> search(PythonTerm receiver, PythonArguments call, String regex) {
    try {
      UserRegex.compile(regex);
    } catch (PatternSyntaxException e) {
      throw values.error(
          "'" + regex + "' is not a regular expression: " + e.getDescription() + ".");
    }
    Function<Binding, Expr> found =
        values.text(receiver).andThen(text -> Sql.call(Fn.SEARCH, text, Sql.literal(regex)));
    if (call.get("na").isEmpty()) {
      return found;
    }
    Expr ifMissing = Sql.literal(isOn(call, "na"));
    return found.andThen(result -> result.orElse(ifMissing));
  }

  private Expr not(Expr test) {
    return Sql.not(logic == Logic.PANDAS ? test.isTrue() : test);
  }

  private boolean isOn(PythonArguments call, String flag) {
    return call.get(flag).map(values::constant).map(Node::bool).orElse(true);
  }

  private static String quote(String text) {
    return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0");
  }
}
