package dev.weir.interop.compat;

import dev.weir.core.Names;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.compat.ChangeEffect;
import dev.weir.core.compat.ContractChange;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the columns that were added, removed, renamed or given another type. */
final class ColumnChanges {
  private final ContractVersion old;
  private final ContractVersion next;
  private final List<ContractChange> changes = new ArrayList<>();

  private ColumnChanges(ContractVersion old, ContractVersion next) {
    this.old = old;
    this.next = next;
  }

  static List<ContractChange> of(ContractVersion old, ContractVersion next) {
    ColumnChanges found = new ColumnChanges(old, next);
    Map<String, ColumnSpec> left = new LinkedHashMap<>();
    old.contract().columns().forEach(column -> left.put(column.name(), column));
    for (ColumnSpec column : next.contract().columns()) {
      old.counterpart(column, next)
          .map(before -> left.remove(before.name()))
          .ifPresentOrElse(before -> found.kept(before, column), () -> found.added(column));
    }
    left.values().forEach(found::removed);
    return found.changes;
  }

  private void add(
      String subject,
      String text,
      ChangeEffect backward,
      ChangeEffect forward,
      @Nullable String replay) {
    changes.add(ContractChange.of(subject, text, backward, forward).replaying(replay));
  }

  private void added(ColumnSpec column) {
    String text = "column added" + (column.type() == null ? "" : " as " + column.type());
    boolean mayBeKept = old.extraColumns() == Contract.ExtraColumns.KEEP && column.type() != null;
    String replay =
        mayBeKept
            ? "if the table has kept it with another type"
            : next.contract().isDelivered(column.name())
                ? null
                : "to fill it in the published rows";
    add(column.name(), text, absent(column, old, next), undeclared(column, next, old), replay);
  }

  private void removed(ColumnSpec column) {
    String replay =
        next.contract().listsAllColumns() ? "a published column cannot be dropped in place" : null;
    add(
        column.name(),
        "column removed",
        undeclared(column, old, next),
        absent(column, next, old),
        replay);
  }

  private static ChangeEffect absent(
      ColumnSpec column, ContractVersion writer, ContractVersion reader) {
    String proviso = writer.unlessUndeclared(ContractVersion.namesOf(column));
    if (!reader.contract().isDelivered(column.name())) {
      return ChangeEffect.accepts(
          "senders need not send it, if "
              + (column.isDerived() ? "its expression" : "the path")
              + " always gives a value of its type"
              + proviso);
    }
    if (!reader.mayLack(column)) {
      return ChangeEffect.breaks(
          "a file without it is blocked, nullable or not, so senders must add it first, unless you"
              + " make it optional; rows that are published already get null");
    }
    return column.aliases().stream().anyMatch(writer::takes)
        ? ChangeEffect.unproved("one of its aliases named another column")
        : ChangeEffect.accepts(
            (reader.isStream() ? "messages" : "deliveries") + " without it give null" + proviso);
  }

  private static ChangeEffect undeclared(
      ColumnSpec column, ContractVersion writer, ContractVersion reader) {
    if (!writer.contract().isDelivered(column.name())) {
      return ChangeEffect.accepts("senders do not send it");
    }
    return reader.extraColumns() == Contract.ExtraColumns.BLOCK
        ? ChangeEffect.breaks("data that has it is refused under extra_columns: block")
        : ChangeEffect.accepts(
            "extra_columns: " + Names.of(reader.extraColumns()) + " lets it through");
  }

  private void kept(ColumnSpec before, ColumnSpec after) {
    String name = after.name();
    Type from = before.type();
    Type to = after.type();
    String replay =
        from == null
            ? "unless the column is published as " + to + ", or widens to it"
            : "a published column cannot change its type in place";
    type(name, from, to, to == null || (from != null && from.widensTo(to)) ? null : replay);
    changes.addAll(new ShapingChanges(old, before, next, after).all());
    boolean isSensitive = Boolean.TRUE.equals(after.sensitive());
    if (isSensitive != Boolean.TRUE.equals(before.sensitive())) {
      String text = isSensitive ? "now sensitive" : "no longer sensitive";
      add(name, text, ChangeEffect.NONE, ChangeEffect.NONE, null);
    }
  }

  private void type(String path, @Nullable Type from, @Nullable Type to, @Nullable String replay) {
    if (Objects.equals(from, to)) {
      return;
    }
    if (from == null || to == null || from.kind() != to.kind() || !from.isNested()) {
      String text =
          "type: " + Objects.toString(from, "none") + " -> " + Objects.toString(to, "none");
      add(
          path,
          text,
          TypeCompatibility.reading(from, to),
          TypeCompatibility.reading(to, from),
          replay);
    } else if (from.kind() == Type.Kind.LIST) {
      type(path + ColumnPath.EACH, from.element(), to.element(), replay);
    } else {
      fields(path, new Schema(from.members()), new Schema(to.members()), replay);
    }
  }

  private void fields(String path, Schema from, Schema to, @Nullable String replay) {
    ChangeEffect absent = ChangeEffect.accepts("a field that a value lacks is null");
    ChangeEffect undeclared = ChangeEffect.breaks("a value with an undeclared field is invalid");
    for (Field field : to.fields()) {
      String inner = path + "." + field.name();
      from.find(field.name())
          .ifPresentOrElse(
              before -> type(inner, before.type(), field.type(), replay),
              () -> add(inner, "field added as " + field.type(), absent, undeclared, replay));
    }
    from.names().stream()
        .filter(name -> to.find(name).isEmpty())
        .forEach(name -> add(path + "." + name, "field removed", undeclared, absent, replay));

    if (!from.names().equals(to.names())
        && Set.copyOf(from.names()).equals(Set.copyOf(to.names()))) {
      add(path, "fields reordered", ChangeEffect.NONE, ChangeEffect.NONE, replay);
    }
  }
}
