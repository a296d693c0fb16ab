package dev.weir.core.contract;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads a contract's {@code type}. */
final class TypeReader {

  private static final Map<String, String> ELSEWHERE =
      Map.of(
          "string", "text",
          "varchar", "text",
          "str", "text",
          "long", "bigint",
          "float", "double",
          "numeric", "decimal(12,2)",
          "datetime", "timestamp",
          "array", "list<text>");
  private static final int MAX_NESTING = 16;
  private static final Pattern TOKEN = Pattern.compile("[\\p{L}\\p{N}_]+|[^\\s:]");

  private final Node node;
  private final Deque<String> tokens = new ArrayDeque<>();

  private TypeReader(Node node) {
    this.node = node;
    TOKEN.matcher(node.text()).results().forEach(token -> tokens.add(token.group()));
  }

  static Type read(Node node) {
    TypeReader reader = new TypeReader(node);
    Type type = reader.type(0);
    if (!reader.tokens.isEmpty()) {
      throw reader.malformed();
    }
    return type;
  }

  private Type type(int depth) {
    String name = next().toLowerCase(Locale.ROOT);
    if (!Type.NAMES.contains(name)) {
      throw node.error(
          "unknown type '%s'. %s",
          name,
          ELSEWHERE.containsKey(name)
              ? "Did you mean '" + ELSEWHERE.get(name) + "'?"
              : Names.suggest(name, Type.NAMES));
    }
    if (depth > MAX_NESTING) {
      throw node.error("the type is nested deeper than " + MAX_NESTING + " levels.");
    }
    return switch (name) {
      case "decimal" -> decimal();
      case "list" -> Type.list(enclosed("<", () -> type(depth + 1), ">"));
      case "struct" ->
          Type.struct(
              enclosed("<", () -> separated(() -> new Field(next(), type(depth + 1))), ">"));
      default -> Type.of(Names.constant(Type.Kind.class, name));
    };
  }

  private Type decimal() {
    List<String> sizes = enclosed("(", () -> separated(this::next), ")");
    if (sizes.size() != 2 || !sizes.stream().allMatch(size -> size.matches("[0-9]{1,4}"))) {
      throw malformed();
    }
    int precision = Integer.parseInt(sizes.get(0));
    int scale = Integer.parseInt(sizes.get(1));
    if (precision < 1 || precision > Type.MAX_PRECISION || scale > precision) {
      throw node.error(
          "a decimal(p,s) has 1 to %s digits in all (p), of which s come after the point.",
          Type.MAX_PRECISION);
    }
    return Type.decimal(precision, scale);
  }

  private <T> T enclosed(String open, Supplier<T> inside, String close) {
    expect(open);
    T value = inside.get();
    expect(close);
    return value;
  }

  private <T> List<T> separated(Supplier<T> item) {
    List<T> items = new ArrayList<>(List.of(item.get()));
    while (Objects.equals(tokens.peek(), ",")) {
      next();
      items.add(item.get());
    }
    return items;
  }

  private void expect(String token) {
    if (!next().equals(token)) {
      throw malformed();
    }
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw malformed();
    }
    return tokens.pop();
  }

  private WeirException malformed() {
    return node.expected(
        "a type such as text, decimal(12,2), list<int> or struct<city text, zip text> (inside { },"
            + " put it in quotes)");
  }
}
