package dev.weir.analysis.profile;

import dev.weir.core.Plural;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the type and the checks that a draft contract proposes for one column.
 *
 * @param type null if a contract cannot spell it
 * @param personal why it is sensitive; null if it is not
 */
record ColumnDraft(
    String name,
    @Nullable Type type,
    String typeNote,
    @Nullable String parse,
    @Nullable String personal,
    List<DraftCheck> checks) {
  /** With fewer rows, a column that is null in one row of fifty may well show none. */
  private static final int ENOUGH_ROWS = 200;

  private static final int LONGEST_FIXED_SCALE = 6;
  private static final int MONEY_SCALE = 2;
  private static final double MOST_NULLS = 0.1;
  private static final int LEAST_GAPPY = 3;
  private static final BigDecimal MOSTLY_FILLED = new BigDecimal("0.98");

  /** With {@code inferred}, the column's type came from its values and not from a schema. */
  static ColumnDraft of(
      ProfiledTable profiled,
      ProfiledTable.Column column,
      boolean inferred,
      @Nullable String spelling,
      @Nullable String personal,
      boolean skipsPresence,
      boolean isKey) {
    List<DraftCheck> checks = new ArrayList<>();
    String name = column.name();
    if (column.values() == 0) {
      String note = inferred ? "it has no values to tell its type by" : "";
      return new ColumnDraft(name, declarable(column.type()), note, null, personal, checks);
    }
    if (!skipsPresence) {
      checks.addAll(presence(profiled, column));
    }
    if (inferred && column.type().isInteger() && column.words().isLabel()) {
      String note = "its digits are a label, which may start with 0";
      return new ColumnDraft(name, Type.TEXT, note, null, personal, checks);
    }

    Optional<DraftCheck> set =
        personal != null ? Optional.empty() : TextCheckSuggester.set(profiled, column);
    Optional<DraftCheck> format =
        set.filter(DraftCheck::sure).isPresent()
            ? Optional.empty()
            : TextCheckSuggester.format(profiled, column);
    format
        .or(() -> set)
        .or(() -> TextCheckSuggester.pattern(profiled, column))
        .map(List::of)
        .orElseGet(() -> isKey ? List.of() : RangeSuggester.of(profiled, column))
        .forEach(checks::add);
    Type type =
        inferred && column.type().scale() > 0
            ? withRoom(profiled, column)
            : declarable(inferred ? withRoomInside(column.type()) : column.type());
    boolean isText = column.type().isText();
    boolean isParsed =
        !isText && !column.type().isNested() && spelling != null && !spelling.startsWith("text,");
    String note = isText && spelling != null ? spelling : "";
    return new ColumnDraft(name, type, note, isParsed ? spelling : null, personal, checks);
  }

  ColumnDraft noting(String note) {
    return new ColumnDraft(name, type, note, parse, personal, checks);
  }

  ColumnDraft with(DraftCheck check) {
    return new ColumnDraft(
        name, type, typeNote, parse, personal, Sql.concat(checks, List.of(check)));
  }

  private static List<DraftCheck> presence(ProfiledTable profiled, ProfiledTable.Column column) {
    long rows = profiled.profile().rows();
    long nulls = column.profile().nulls();
    if (nulls == 0) {
      if (column.words().isIdentifier() || column.words().isStatus()) {
        return List.of(DraftCheck.of("not_null", true, ""));
      }
      if (rows < ENOUGH_ROWS) {
        return List.of(DraftCheck.of("not_null", false, "too few rows to be sure"));
      }
      return isGappy(profiled)
          ? List.of(
              DraftCheck.of("not_null", false, "many other columns have gaps"),
              new DraftCheck("not_null", MOSTLY_FILLED, true, ""))
          : List.of(DraftCheck.of("not_null", true, ""));
    }
    double share = profiled.files() > 1 ? profiled.mostNulls(column) : (double) nulls / rows;
    String why = Plural.percent(nulls, rows) + " are null today";
    return share > MOST_NULLS
        ? List.of()
        : List.of(DraftCheck.allowing("not_null", share, rows, false, why));
  }

  /** Where half the columns have gaps, nothing seems to require the others. */
  private static boolean isGappy(ProfiledTable profiled) {
    List<ColumnProfile> all = profiled.profile().columns();
    long withGaps = all.stream().filter(column -> column.nulls() > 0).count();
    return withGaps >= LEAST_GAPPY && withGaps * 2 >= all.size();
  }

  /** An inferred decimal has as many places as its longest value, which a later value may pass. */
  private static Type withRoom(ProfiledTable profiled, ProfiledTable.Column column) {
    Type type = column.type();
    Expr value = column.value();
    if (type.scale() > LONGEST_FIXED_SCALE) {
      Expr kept = value.cast(Type.TEXT).cast(Type.DOUBLE).cast(Type.TEXT).cast(type).eq(value);
      return profiled.count(kept) == column.values() ? Type.DOUBLE : type;
    }
    if (type.scale() == MONEY_SCALE) {
      return type;
    }
    long longest =
        profiled.count(value.cast(Type.decimal(type.precision(), type.scale() - 1)).ne(value));
    boolean isFixed = longest * 2 > column.values() && longest * 10 >= ENOUGH_ROWS;
    int more = isFixed ? 0 : type.scale() < MONEY_SCALE ? 1 : MONEY_SCALE;
    boolean staysShort =
        type.precision() == Type.SHORT_PRECISION
            && profiled.count(
                    value.cast(Type.decimal(Type.SHORT_PRECISION, type.scale() + more)).isNotNull())
                == column.values();
    return type.precision() > Type.SHORT_PRECISION
        ? type
        : Type.decimal(staysShort ? Type.SHORT_PRECISION : Type.MAX_PRECISION, type.scale() + more);
  }

  /** Gives room to the decimals in a list or a struct, without looking at their values. */
  private static Type withRoomInside(Type type) {
    if (type.isNested()) {
      List<Field> members =
          type.members().stream()
              .map(member -> new Field(member.name(), withRoomInside(member.type())))
              .toList();
      return type.kind() == Type.Kind.LIST
          ? Type.list(members.get(0).type())
          : Type.struct(members);
    }
    return type.precision() != Type.SHORT_PRECISION || type.scale() == MONEY_SCALE
        ? type
        : Type.decimal(
            Type.MAX_PRECISION,
            type.scale() > LONGEST_FIXED_SCALE
                ? Type.MAX_PRECISION - Type.SHORT_PRECISION
                : type.scale() + MONEY_SCALE);
  }

  /** No table stores a foreign type, but it stores its text. */
  private static @Nullable Type declarable(Type type) {
    Type stored = type.stored().orElse(Type.TEXT);
    return hasPlainNames(stored) ? stored : null;
  }

  private static boolean hasPlainNames(Type type) {
    return type.members().stream()
        .allMatch(
            member -> member.name().matches("[\\p{L}\\p{N}_]+") && hasPlainNames(member.type()));
  }

  /** Writes it, with the further lines that shape its values. */
  void write(StringBuilder out, String shaping) {
    // The fields of a sensitive struct may be keys that are data.
    Type type =
        personal != null && this.type != null && SensitiveStructKeys.areIn(this.type)
            ? null
            : this.type;
    out.append("  ").append(YamlWriter.scalar(name)).append(":\n");
    out.append(
        type == null
            ? "    # Its type is taken from the first delivery.\n"
            : "    type: " + typeText(type) + YamlWriter.comment(typeNote));
    if (parse != null) {
      out.append("    parse: '").append(parse).append("'\n");
    }
    out.append(shaping);
    if (personal != null) {
      out.append("    sensitive: true").append(YamlWriter.comment(personal));
    }
    out.append(checks.isEmpty() ? "" : "    checks:\n");
    checks.forEach(check -> check.write(out, "      "));
  }

  private static String typeText(Type type) {
    return type.isNested() ? "'" + type + "'" : type.toString();
  }
}
