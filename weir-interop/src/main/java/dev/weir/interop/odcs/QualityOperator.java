package dev.weir.interop.odcs;

import dev.weir.core.config.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds one of a quality rule's {@code mustBe} operators, with its operand. */
record QualityOperator(String operator, Node operand) {
  static final List<String> OPERATORS =
      List.of(
          "mustBe",
          "mustNotBe",
          "mustBeGreaterThan",
          "mustBeGreaterOrEqualTo",
          "mustBeLessThan",
          "mustBeLessOrEqualTo",
          "mustBeBetween",
          "mustNotBeBetween");

  static List<QualityOperator> in(Node rule) {
    return OPERATORS.stream()
        .filter(rule::has)
        .map(operator -> new QualityOperator(operator, rule.require(operator)))
        .toList();
  }

  /** Returns the arguments of a range check. The standard's "between" leaves both ends out. */
  Map<String, Object> range() {
    Map<String, Object> range = new HashMap<>(bounds());
    if (operator.startsWith("mustNot")) {
      range.put("outside", true);
    }
    return range;
  }

  private Map<String, Object> bounds() {
    if (operator.endsWith("Between")) {
      if (operand.kind() != Node.Kind.LIST || operand.items().size() != 2) {
        throw operand.expected("a list of two numbers, such as [0, 100]");
      }
      BigDecimal min = number(operand.items().get(0));
      BigDecimal max = number(operand.items().get(1));
      return Map.of("min", min, "max", max, "strict_min", true, "strict_max", true);
    }

    BigDecimal value = number(operand);
    return switch (operator) {
      case "mustBeGreaterThan" -> Map.of("min", value, "strict_min", true);
      case "mustBeGreaterOrEqualTo" -> Map.of("min", value);
      case "mustBeLessThan" -> Map.of("max", value, "strict_max", true);
      case "mustBeLessOrEqualTo" -> Map.of("max", value);
      default -> Map.of("min", value, "max", value);
    };
  }

  /** Returns the greatest count that passes, if exactly the counts from zero up to it do. */
  Optional<BigDecimal> ceiling(boolean isPercent) {
    Optional<BigDecimal> most =
        switch (operator) {
          case "mustBe" -> Optional.of(number(operand)).filter(value -> value.signum() == 0);
          case "mustBeLessOrEqualTo" -> Optional.of(number(operand));
          case "mustBeLessThan" ->
              Optional.of(
                      number(operand).setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE))
                  .filter(value -> !isPercent);
          default -> Optional.empty();
        };
    return most.filter(value -> isPercent ? value.signum() == 0 : value.signum() >= 0)
        .map(
            value -> value.min(BigDecimal.valueOf(Long.MAX_VALUE)).setScale(0, RoundingMode.FLOOR));
  }

  private static BigDecimal number(Node node) {
    return node.kind() == Node.Kind.BOOLEAN
        ? BigDecimal.valueOf(node.bool() ? 1 : 0)
        : node.number();
  }
}
