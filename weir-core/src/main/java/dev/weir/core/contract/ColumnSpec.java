package dev.weir.core.contract;

import dev.weir.core.config.Node;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.Spelling;
import dev.weir.core.typing.ValueAdjustment;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a contract says of one column. What the contract leaves out is null.
 *
 * @param type null to use the published table's, or else the delivery's own
 * @param aliases other names under which a file may have it
 * @param optional whether a file may lack it
 * @param missing the texts that stand for null in this column, beside those of the table
 * @param compute the SQL expression that gives its value
 */
public record ColumnSpec(
    String name,
    @Nullable String description,
    @Nullable Type type,
    @Nullable Spelling spelling,
    @Nullable Boolean sensitive,
    List<String> aliases,
    boolean optional,
    List<String> missing,
    ValueAdjustment adjustment,
    @Nullable Node compute) {

  /** Returns a column of which the contract gives at most the type. */
  public static ColumnSpec of(String name, @Nullable Type type) {
    return new ColumnSpec(
        name, null, type, null, null, List.of(), false, List.of(), ValueAdjustment.NONE, null);
  }

  ExpectedColumn expected(List<String> missingInTable, boolean mayBeAbsent, @Nullable Type stored) {
    return new ExpectedColumn(
        name,
        aliases,
        optional || mayBeAbsent,
        computesFromText() ? Type.TEXT : type == null ? stored : type,
        spelling != null,
        adjustment.zone() != null,
        adjustment.rounds(),
        Sql.concat(missingInTable, missing));
  }

  public ColumnSpec asOptional() {
    return new ColumnSpec(
        name, description, type, spelling, sensitive, aliases, true, missing, adjustment, compute);
  }

  public boolean isComputed() {
    return compute != null;
  }

  /** Tells whether it is computed from other columns alone, and so takes no value of its own. */
  public boolean isDerived() {
    return compute != null && !SqlNames.in(compute.text()).mentions(name);
  }

  /**
   * Returns the column with another type and spelling, as the value is read that it computes from.
   */
  public ColumnSpec readAs(
      Type otherType, @Nullable Spelling otherSpelling, ValueAdjustment otherAdjustment) {
    return new ColumnSpec(
        name,
        description,
        otherType,
        otherSpelling,
        sensitive,
        aliases,
        optional,
        missing,
        otherAdjustment,
        compute);
  }

  /** Tells whether its {@code compute} hands its own value to a function for text. */
  public boolean computesFromText() {
    return compute != null
        && SqlNames.in(compute.text()).texts().contains(name.toLowerCase(Locale.ROOT));
  }
}
