package dev.weir.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Json;
import dev.weir.core.check.Operand;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.TextFunction;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Hashes values in Java, so that the result is the same on every engine. It joins their spellings
 * with {@code |}, escapes {@code \} and {@code |}, and writes a null as {@code \N}, so that no two
 * lists of values are spelled alike.
 *
 * @param algorithm as {@link MessageDigest} names it
 */
record VaultHash(String algorithm, Texts texts, List<Type.Kind> kinds) implements TextFunction {
  /** Says how text is normalised before it is hashed. */
  enum Texts {
    KEPT,
    TRIMMED,
    TRIMMED_IN_UPPER_CASE
  }

  private static final Pattern PADDING =
      Pattern.compile("^[\\s\\p{Z}]++|(?<![\\s\\p{Z}])[\\s\\p{Z}]++$");

  static Expr of(String algorithm, Texts texts, List<Operand> values) {
    // Engines agree on a JSON list of texts, in what it means if not in how they spell it.
    List<Expr> spelled =
        values.stream().map(one -> portable(one.value(), one.type(), 0).cast(Type.TEXT)).toList();
    Expr list = new Expr.Call(Fn.LIST, spelled);
    VaultHash digest =
        new VaultHash(algorithm, texts, values.stream().map(value -> value.type().kind()).toList());
    return Sql.call(Fn.APPLY, Sql.call(Fn.TO_JSON, list).cast(Type.TEXT), Sql.literal(digest));
  }

  /** Returns text from which Java can tell the value, whichever engine wrote it. */
  private static Expr portable(Expr value, Type type, int depth) {
    if (type.isNested()) {
      Expr element = Sql.column(Position.RESERVED_PREFIX + "element" + depth);
      Expr members =
          type.kind() == Type.Kind.LIST
              ? Sql.call(Fn.TRANSFORM, value, element, tagged(element, type.element(), depth))
              : new Expr.Call(
                  Fn.LIST,
                  type.members().stream()
                      .map(member -> tagged(Sql.field(value, member.name()), member.type(), depth))
                      .toList());
      return Sql.call(Fn.TO_JSON, members).cast(Type.TEXT).onlyIf(value.isNotNull());
    }
    return (type.isTime() && !type.equals(Type.DATE) ? Sql.call(Fn.EPOCH_MICROS, value) : value)
        .cast(Type.TEXT);
  }

  private static Expr tagged(Expr value, Type type, int depth) {
    return new Expr.Call(
        Fn.LIST, List.of(Sql.literal(type.kind().name()), portable(value, type, depth + 1)));
  }

  @Override
  public String apply(String json) {
    StringJoiner joined = new StringJoiner("|");
    try (JsonParser values = Json.FACTORY.createParser(json)) {
      values.nextToken();
      for (Type.Kind kind : kinds) {
        joined.add(next(values, kind));
      }
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance(algorithm).digest(joined.toString().getBytes(UTF_8)));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new IllegalStateException("Cannot hash with " + algorithm, e);
    }
  }

  private String next(JsonParser values, Type.Kind kind) throws IOException {
    return values.nextToken() == JsonToken.VALUE_NULL
        ? "\\N"
        : spelled(values.getText(), kind).replace("\\", "\\\\").replace("|", "\\|");
  }

  private String spelled(String value, Type.Kind kind) throws IOException {
    return switch (kind) {
      case TEXT, FOREIGN, BOOLEAN -> normal(value);
      case INT, BIGINT, DATE -> value;
      case DECIMAL -> new BigDecimal(value).stripTrailingZeros().toPlainString();
      case DOUBLE, FLOAT -> floating(value);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS ->
          Instant.EPOCH.plus(Long.parseLong(value), ChronoUnit.MICROS).toString();
      case LIST, STRUCT -> members(value);
    };
  }

  private String normal(String text) {
    if (texts == Texts.KEPT) {
      return text;
    }
    String trimmed =
        PADDING.matcher(Normalizer.normalize(text, Normalizer.Form.NFC)).replaceAll("");
    return texts == Texts.TRIMMED ? trimmed : trimmed.toUpperCase(Locale.ROOT);
  }

  /** Spells the exact value, since engines and versions of Java print different digits. */
  private static String floating(String value) {
    String word = value.toLowerCase(Locale.ROOT);
    if (word.contains("n")) {
      return word.contains("nan") ? "NaN" : word.startsWith("-") ? "-Infinity" : "Infinity";
    }
    return new BigDecimal(Double.parseDouble(value)).toPlainString();
  }

  private String members(String json) throws IOException {
    StringBuilder joined = new StringBuilder();
    try (JsonParser members = Json.FACTORY.createParser(json)) {
      members.nextToken();
      while (members.nextToken() == JsonToken.START_ARRAY) {
        joined.append(next(members, Type.Kind.valueOf(members.nextTextValue()))).append('|');
        members.nextToken();
      }
    }
    return joined.toString();
  }
}
