package dev.weir.pipeline.erase;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says where erased values stay in the lake, because they are in no row that the erasure takes. */
record RemainingValues(LakeView view, ErasedValues values, Map<String, ErasedRows> erased) {
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    for (TableState table : view.states().values()) {
      if (table.definition() == null && !values.personal().isEmpty()) {
        inOtherRows(table.name()).ifPresent(notes::add);
      }
    }
    List<Delivery> named =
        Lists.filter(
            view.lake().deliveries().all(),
            each -> erased.containsKey(each.table()) && isNamedAfterErased(each));
    if (!named.isEmpty()) {
      notes.add(
          "The path of %s holds an erased value. Weir keeps the path, by which it knows the file."
              .formatted(Names.list(named, each -> "delivery " + each.id())));
    }
    for (ErasedRows rows : erased.values()) {
      for (Field column : rows.schema().fields()) {
        if (hasErasedMember(column.type())) {
          notes.add(
              "An erased value is the name of a field inside %s.%s, so it stays in that column's type."
                  .formatted(rows.table(), column.name()));
        }
      }
    }
    return notes;
  }

  /** Reads only the columns that are hidden or named like one that had a personal value. */
  private Optional<String> inOtherRows(String table) {
    if (erased.containsKey(table)
        || !view.project().contracts().containsKey(table)
        || view.lake().damage().isStopped(table)) {
      return Optional.empty();
    }
    Dataset rows = view.published().find(table).orElseThrow();
    List<String> holding = new ArrayList<>();
    for (Field column : rows.schema().fields()) {
      if (column.type().isText()
          && (values.isPersonal(column.name()) || rows.sensitive().contains(column.name()))) {
        Expr hasValue = values.personal().test(Sql.column(column.name()), TextSet.Match.ANYWHERE);
        if (view.engine().count(rows.rows().where(hasValue)) > 0) {
          holding.add(column.name());
        }
      }
    }
    return holding.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s has an erased value in %s, in rows that reference no erased row. If they are the same person's, erase them with weir erase %1$s."
                .formatted(table, Names.list(holding)));
  }

  private boolean isNamedAfterErased(Delivery delivery) {
    TextSet texts = values.distinctive(ColumnName.anyOf(delivery.table()));
    String stem = delivery.path().replaceFirst("\\.\\w{2,7}(\\.(gz|zst|zip))?$", "");
    return texts.isIn(stem) || texts.isIn(stem.replace('_', ' '));
  }

  private boolean hasErasedMember(Type type) {
    return type.members().stream()
        .anyMatch(
            member -> values.identifying().has(member.name()) || hasErasedMember(member.type()));
  }
}
