package dev.weir.core.typing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.PlainValues;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Pairs a source column with the type and spelling that it should get.
 *
 * @param source its value, null where it is missing
 * @param type null to infer one from text
 * @param spelling null to find it in the data
 * @param missing the texts that stand for null, also within lists and structs
 * @param path what messages and the {@code memory} call it: its name, or the path of a leaf
 */
public record TargetColumn(
    String name,
    Expr source,
    Type sourceType,
    @Nullable Type type,
    @Nullable Spelling spelling,
    ValueAdjustment adjustment,
    ColumnShape shape,
    List<String> missing,
    String path,
    SpellingMemory memory) {

  /** Tells whether the column is text to be read as JSON, into lists and structs. */
  boolean isNested() {
    return type == null ? shape.isNested() : type.isNested() && sourceType.isText();
  }

  TargetColumn with(SpellingMemory other) {
    return new TargetColumn(
        name, source, sourceType, type, spelling, adjustment, shape, missing, path, other);
  }

  Spelling plain() {
    return Spelling.plain(requireNonNull(type));
  }

  /** Tells whether the values go through text, as all do that change their family of type. */
  boolean isSpelled() {
    if (type == null) {
      return true;
    }
    boolean sameFamily =
        sourceType.equals(type)
            || (sourceType.isNumber() && type.isNumber())
            || (sourceType.isTime() && type.isTime());
    return !sameFamily && !type.isText() && !type.isNested();
  }

  SpellingMemory.@Nullable Earlier earlier(Type as) {
    return memory.of(path, as).orElse(null);
  }

  boolean expectsDecimalComma() {
    return memory
        .of(path, Type.DOUBLE)
        .filter(earlier -> earlier.spelling().contradicts(NumberSpelling.PLAIN))
        .isPresent();
  }

  /** Tells whether its plain fractions may be text, and so show how the sender spells. */
  boolean hasSpelledText() {
    return !shape.hasNumbers() || shape.hasTextLikeThousands();
  }

  /** Returns its text where that can show a spelling, and null elsewhere. */
  Expr evidence() {
    if (type != null && !type.isNumber()) {
      return shape.hasTimes() ? textUnless(TimeSpelling.ISO::fits) : text();
    }
    if (shape.hasNumbers()) {
      return textUnless(MixedNumberSpelling.of(NumberSpelling.PLAIN, shape)::isNumber);
    }
    // Every spelling reads bare digits alike, so they need not be matched against each.
    PlainValues parsed = shape.plain();
    return parsed != null && parsed.column().type().isInteger()
        ? text().onlyIf(Sql.column(parsed.column().name()).isNull())
        : text();
  }

  private Expr textUnless(UnaryOperator<Expr> isTyped) {
    Expr item = Sql.column(Position.RESERVED_PREFIX + "item");
    // The source of a leaf is the list of its texts.
    return name.equals(path)
        ? text().onlyIf(Sql.not(isTyped.apply(text())))
        : Sql.call(Fn.TRANSFORM, text(), item, item.onlyIf(Sql.not(isTyped.apply(item))));
  }

  Expr text() {
    return sourceType.isText() ? source : source.cast(Type.TEXT);
  }
}
