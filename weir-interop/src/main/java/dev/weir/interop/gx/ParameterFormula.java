package dev.weir.interop.gx;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Literals;
import dev.weir.core.config.Node;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Computes a {@code $PARAMETER} expression over numbers, times and lengths of time. */
final class ParameterFormula {
  private static final List<String> FUNCTIONS =
      List.of(
          "sin",
          "cos",
          "tan",
          "exp",
          "abs",
          "trunc",
          "round",
          "sgn",
          "now",
          "datetime",
          "timedelta");
  private static final List<String> TIME_PARTS =
      List.of("year", "month", "day", "hour", "minute", "second", "microsecond");
  private static final List<String> SPAN_PARTS =
      List.of("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks");
  private static final long[] SPAN_MICROS = {
    86_400_000_000L, 1_000_000, 1, 1_000, 60_000_000, 3_600_000_000L, 604_800_000_000L
  };
  private static final int MAX_DIGITS = 300;
  private static final MathContext PRECISION = MathContext.DECIMAL128;

  private final Node place;
  private final Map<String, Node> parameters;
  private final Supplier<LocalDateTime> clock;

  ParameterFormula(Node place, Map<String, Node> parameters, Supplier<LocalDateTime> clock) {
    this.place = place;
    this.parameters = parameters;
    this.clock = clock;
  }

  Node result() {
    Object value;
    try {
      value = value(PythonParser.parse(place.text(), place));
    } catch (ArithmeticException | DateTimeException | NumberFormatException e) {
      throw error("it cannot be computed: " + e.getMessage() + ".");
    }
    if (value instanceof Duration) {
      throw error("it gives a length of time. Add that to a time, or subtract it from one.");
    }
    return value instanceof BigDecimal number
        ? Node.scalar(
            place.location(), Node.Kind.NUMBER, number.stripTrailingZeros().toPlainString())
        : place.withValue(Json.text(value));
  }

  private Object value(PythonTerm term) {
    Object value =
        switch (term.kind()) {
          case NUMBER -> place.withValue(term.text()).number();
          case NAME -> named(term.text());
          case FUNCTION -> call(term);
          case OPERATOR -> operation(term);
          case TEXT, BOOLEAN, NONE, LIST, METHOD, KEYWORD -> throw unsupported();
        };
    if (value instanceof BigDecimal number && Math.abs(number.scale()) > MAX_DIGITS) {
      throw error("a number in it has over " + MAX_DIGITS + " digits.");
    }
    return value;
  }

  private Object named(String name) {
    Node value = parameters.get(name);
    if (value == null) {
      return switch (name.toLowerCase(Locale.ROOT)) {
        case "pi" -> BigDecimal.valueOf(Math.PI);
        case "e" -> BigDecimal.valueOf(Math.E);
        default -> throw SuiteParameters.missing(name, parameters, place);
      };
    }
    return value
        .asNumber()
        .map(Object.class::cast)
        .or(() -> Literals.time(value.toString()).map(time -> time.toLocalDateTime()))
        .orElseThrow(
            () -> error(name + " is '" + value + "', and neither a number nor an ISO 8601 time."));
  }

  private Object operation(PythonTerm term) {
    String sign = term.text();
    if (!List.of("+", "-", "*", "/", "^").contains(sign)) {
      throw unsupported();
    }
    Object a = value(term.operand(0));
    Object b = value(term.operand(1));
    if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
      return arithmetic(sign, x, y);
    }
    boolean isAdditive = sign.equals("+") || sign.equals("-");
    if (b instanceof Duration span && isAdditive && !(a instanceof BigDecimal)) {
      Duration signed = sign.equals("+") ? span : span.negated();
      return a instanceof Duration other ? other.plus(signed) : ((LocalDateTime) a).plus(signed);
    }
    if (a instanceof Duration span && b instanceof LocalDateTime time && sign.equals("+")) {
      return time.plus(span);
    }
    if (a instanceof LocalDateTime end && b instanceof LocalDateTime start && sign.equals("-")) {
      return Duration.between(start, end);
    }
    if (a instanceof Duration span && b instanceof Duration unit && sign.equals("/")) {
      return arithmetic(sign, micros(span), micros(unit));
    }
    if (a instanceof Duration span && b instanceof BigDecimal by && "*/".contains(sign)) {
      return span(arithmetic(sign, micros(span), by));
    }
    if (a instanceof BigDecimal by && b instanceof Duration span && sign.equals("*")) {
      return span(by.multiply(micros(span)));
    }
    throw error("'" + sign + "' does not apply to " + a + " and " + b + ".");
  }

  private static BigDecimal arithmetic(String sign, BigDecimal a, BigDecimal b) {
    return switch (sign) {
      case "+" -> a.add(b, PRECISION);
      case "-" -> a.subtract(b, PRECISION);
      case "*" -> a.multiply(b, PRECISION);
      case "/" -> a.divide(b, PRECISION);
      default ->
          b.stripTrailingZeros().scale() <= 0 && Math.abs(b.doubleValue()) <= MAX_DIGITS
              ? a.pow(b.intValue(), PRECISION)
              : finite(Math.pow(a.doubleValue(), b.doubleValue()));
    };
  }

  private Object call(PythonTerm term) {
    return switch (term.text()) {
      case "sin" -> finite(Math.sin(sole(term).doubleValue()));
      case "cos" -> finite(Math.cos(sole(term).doubleValue()));
      case "tan" -> finite(Math.tan(sole(term).doubleValue()));
      case "exp" -> finite(Math.exp(sole(term).doubleValue()));
      case "abs" -> sole(term).abs();
      case "trunc" -> sole(term).setScale(0, RoundingMode.DOWN);
      case "sgn" -> BigDecimal.valueOf(sole(term).signum());
      case "round" -> round(new PythonArguments(term, List.of("number", "ndigits"), this::error));
      case "now" -> {
        var unused = new PythonArguments(term, List.of(), this::error);
        yield clock.get();
      }
      case "datetime" -> datetime(new PythonArguments(term, TIME_PARTS, this::error));
      case "timedelta" -> timedelta(new PythonArguments(term, SPAN_PARTS, this::error));
      default ->
          throw error(
              "unknown function '" + term.text() + "'. " + Names.suggest(term.text(), FUNCTIONS));
    };
  }

  private BigDecimal round(PythonArguments call) {
    int digits = call.get("ndigits").map(this::whole).orElse(0);
    return number(call.require("number"))
        .setScale(Math.max(-MAX_DIGITS, Math.min(digits, MAX_DIGITS)), RoundingMode.HALF_EVEN);
  }

  private LocalDateTime datetime(PythonArguments call) {
    return LocalDateTime.of(
        whole(call.require("year")),
        whole(call.require("month")),
        whole(call.require("day")),
        call.get("hour").map(this::whole).orElse(0),
        call.get("minute").map(this::whole).orElse(0),
        call.get("second").map(this::whole).orElse(0),
        Math.multiplyExact(call.get("microsecond").map(this::whole).orElse(0), 1_000));
  }

  private Duration timedelta(PythonArguments call) {
    BigDecimal micros = BigDecimal.ZERO;
    for (int i = 0; i < SPAN_PARTS.size(); i++) {
      BigDecimal amount = call.get(SPAN_PARTS.get(i)).map(this::number).orElse(BigDecimal.ZERO);
      micros = micros.add(amount.multiply(BigDecimal.valueOf(SPAN_MICROS[i])));
    }
    return span(micros);
  }

  private BigDecimal sole(PythonTerm call) {
    return number(new PythonArguments(call, List.of("x"), this::error).require("x"));
  }

  private int whole(PythonTerm term) {
    return number(term).intValueExact();
  }

  private BigDecimal number(PythonTerm term) {
    if (value(term) instanceof BigDecimal number) {
      return number;
    }
    throw error("a function has a time where it needs a number.");
  }

  private static BigDecimal finite(double value) {
    if (!Double.isFinite(value)) {
      throw new ArithmeticException("the result is not a finite number");
    }
    return BigDecimal.valueOf(value);
  }

  private static BigDecimal micros(Duration span) {
    return BigDecimal.valueOf(span.dividedBy(ChronoUnit.MICROS.getDuration()));
  }

  private static Duration span(BigDecimal micros) {
    return Duration.of(
        micros.setScale(0, RoundingMode.HALF_EVEN).longValueExact(), ChronoUnit.MICROS);
  }

  private WeirException unsupported() {
    return error(
        "a $PARAMETER holds names, numbers, + - * / ^ and the functions "
            + Names.list(FUNCTIONS)
            + ".");
  }

  private WeirException error(String message) {
    return PythonTokenizer.error(place.text(), place, message);
  }
}
