package dev.weir.interop.gx;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Binding;
import dev.weir.core.check.Literals;
import dev.weir.core.check.Operand;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.interop.gx.PythonTerm.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates the columns, constants and arithmetic that a {@link RowCondition} compares. */
final class RowConditionValues {
  private static final List<String> FUNCTIONS = List.of("col", "date", "abs");
  private static final List<String> METHODS = List.of("abs", "str.len", "str.lower");
  private static final List<String> SIGNS = List.of("+", "-", "*", "/", "//", "%", "^");

  /** With more decimals too few whole digits are left, so doubles take over. */
  private static final int MAX_SCALE = 18;

  private final String source;
  private final Node place;
  private final Function<PythonTerm, Function<Binding, Expr>> conditions;
  private final List<Ref> refs = new ArrayList<>();

  RowConditionValues(
      String source, Node place, Function<PythonTerm, Function<Binding, Expr>> conditions) {
    this.source = source;
    this.place = place;
    this.conditions = conditions;
  }

  static boolean isColumn(PythonTerm term) {
    return term.kind() == Kind.NAME || term.is(Kind.FUNCTION, "col");
  }

  static boolean isConstant(PythonTerm term) {
    return List.of(Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.NONE, Kind.LIST).contains(term.kind())
        || term.is(Kind.FUNCTION, "date");
  }

  /** Returns whether a method or an operator gives a value, and not a condition. */
  static boolean isValue(PythonTerm term) {
    return (term.kind() == Kind.METHOD ? METHODS : SIGNS).contains(term.text());
  }

  List<Ref> refs() {
    return List.copyOf(refs);
  }

  Node constant(PythonTerm term) {
    if (term.is(Kind.FUNCTION, "date")) {
      Node date = constant(call(term, "text").require("text"));
      if (Literals.time(date.text()).isEmpty()) {
        throw error("'" + date + "' is not a date. Write it as 2026-03-01.");
      }
      return date;
    }
    return switch (term.kind()) {
      case NUMBER -> place.withValue(place.withValue(term.text()).number());
      case TEXT -> place.withValue(term.text());
      case BOOLEAN -> place.withValue(term.text().equals("true"));
      case NONE -> throw error("nothing compares with None. Use .isnull() or .notnull().");
      default ->
          throw error("a number, True, False or a text in quotes must stand for each value.");
    };
  }

  Function<Binding, Operand> of(PythonTerm term) {
    if (isColumn(term)) {
      return column(new Ref.Column(name(term), false));
    }
    if (isConstant(term)) {
      Operand literal = literal(constant(term));
      return on -> literal;
    }
    if (term.is(Kind.FUNCTION, "abs")) {
      return absolute(call(term, "x").require("x"));
    }
    if (term.kind() == Kind.FUNCTION) {
      throw error(
          "unknown function '" + term.text() + "'. " + Names.suggest(term.text(), FUNCTIONS));
    }
    if (term.kind() == Kind.KEYWORD) {
      throw error("'" + term.text() + " =' is out of place. To compare, write ==.");
    }
    if (!isValue(term)) {
      return conditions.apply(term).andThen(flag -> new Operand("a condition", flag, Type.BOOLEAN));
    }
    return term.kind() == Kind.METHOD ? method(term) : arithmetic(term);
  }

  /** Translates a value, and reads it as a time if it is compared with a {@code date()}. */
  Function<Binding, Operand> against(PythonTerm term, List<PythonTerm> others) {
    return others.stream().anyMatch(other -> other.is(Kind.FUNCTION, "date"))
        ? of(term).andThen(Operand::temporal)
        : of(term);
  }

  /** Translates a value that is looked up among constants. */
  Function<Binding, Operand> among(PythonTerm term, List<PythonTerm> members) {
    return isColumn(term) && Literals.areOnlyText(members.stream().map(this::constant).toList())
        ? column(new Ref.Column(name(term), true))
        : against(term, members);
  }

  /** Translates a value as text. A column gives the text that was delivered. */
  Function<Binding, Expr> text(PythonTerm term) {
    return (isColumn(term) ? column(new Ref.Column(name(term), true)) : of(term))
        .andThen(Operand::text);
  }

  PythonArguments call(PythonTerm term, String... parameters) {
    return new PythonArguments(term, List.of(parameters), this::error);
  }

  WeirException error(String message) {
    return PythonTokenizer.error(source, place, message);
  }

  private Node name(PythonTerm column) {
    return column.kind() == Kind.NAME
        ? place.withValue(column.text())
        : constant(call(column, "name").require("name"));
  }

  private Function<Binding, Operand> column(Ref.Column ref) {
    refs.add(ref);
    return on -> on.column(ref);
  }

  private Function<Binding, Operand> method(PythonTerm term) {
    var unused = call(term);
    PythonTerm receiver = term.operand(0);
    return switch (term.text()) {
      case "abs" -> absolute(receiver);
      case "str.len" ->
          text(receiver).andThen(text -> new Operand("a length", text.length(), Type.BIGINT));
      default ->
          text(receiver)
              .andThen(text -> new Operand("a text", Sql.call(Fn.LOWER, text), Type.TEXT));
    };
  }

  private Function<Binding, Operand> absolute(PythonTerm term) {
    return of(term)
        .andThen(Operand::numeric)
        .andThen(value -> new Operand(value.name(), value.value().abs(), value.type()));
  }

  private Function<Binding, Operand> arithmetic(PythonTerm term) {
    Fn fn =
        switch (term.text()) {
          case "+" -> Fn.ADD;
          case "-" -> Fn.SUBTRACT;
          case "*" -> Fn.MULTIPLY;
          case "/" -> Fn.DIVIDE;
          default ->
              throw error(
                  "a condition computes with + - * / only. For more, write it in SQL and set"
                      + " condition_parser to spark.");
        };
    Function<Binding, Operand> left = of(term.operand(0));
    Function<Binding, Operand> right = of(term.operand(1));
    return on -> compute(fn, left.apply(on).numeric(), right.apply(on).numeric());
  }

  private static Operand compute(Fn fn, Operand a, Operand b) {
    int scale =
        fn == Fn.MULTIPLY
            ? a.type().scale() + b.type().scale()
            : Math.max(a.type().scale(), b.type().scale());
    boolean isExact =
        fn != Fn.DIVIDE && a.type().isExact() && b.type().isExact() && scale <= MAX_SCALE;
    Expr x = a.value().cast(isExact ? wide(a.type().scale()) : Type.DOUBLE);
    Expr y = b.value().cast(isExact ? wide(b.type().scale()) : Type.DOUBLE);
    return new Operand(
        "a computed number", Sql.call(fn, x, y), isExact ? wide(scale) : Type.DOUBLE);
  }

  private static Operand literal(Node value) {
    if (value.kind() != Node.Kind.NUMBER) {
      return value.kind() == Node.Kind.BOOLEAN
          ? new Operand(value.text(), Sql.literal(value.bool()), Type.BOOLEAN)
          : new Operand("'" + value + "'", Sql.literal(value.text()), Type.TEXT);
    }
    BigDecimal number = value.number();
    return number.scale() <= MAX_SCALE
            && number.precision() - number.scale() <= Type.MAX_PRECISION - MAX_SCALE
        ? new Operand(value.text(), Sql.literal(number), wide(Math.max(0, number.scale())))
        : new Operand(value.text(), Sql.literal(number.doubleValue()), Type.DOUBLE);
  }

  private static Type wide(int scale) {
    return Type.decimal(Type.MAX_PRECISION, scale);
  }
}
