package dev.weir.pipeline.unittest;

import dev.weir.core.check.Check;
import dev.weir.core.check.ColumnPath;
import dev.weir.core.check.ParsedUserSql;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.lineage.ColumnDemand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the columns that a contract and some of its checks read, of its table and of others. */
record CheckColumns(EngineSession session, Contract contract, List<Check> checks) {
  /** Returns the SQL of the checks, and that which shapes the table's rows. */
  static List<Ref.Code> sqlOf(Contract contract, List<Check> checks) {
    Stream<Node> shaping =
        Stream.concat(
            contract.columns().stream().flatMap(column -> Stream.ofNullable(column.compute())),
            Stream.ofNullable(contract.load().deleteWhen()));
    return Stream.concat(
            shaping.map(node -> Ref.Code.of(node, false)),
            checks.stream().flatMap(check -> check.refs(Ref.Code.class).stream()))
        .toList();
  }

  /** Returns the contract's own table with all the columns that are read of it. */
  PartialTable complete(PartialTable own) {
    String table = contract.table();
    return own.isOpen() ? own.withColumns(demandOn(Map.of(table, own)).columnsOf(table)) : own;
  }

  ColumnDemand demandOn(Map<String, PartialTable> tables) {
    ColumnDemand demand = PartialTable.demandOn(tables);
    if (tables.values().stream().noneMatch(PartialTable::isOpen)) {
      return demand;
    }
    String table = contract.table();
    List<String> named = new ArrayList<>(contract.load().versionColumns());
    contract.columns().forEach(column -> named.add(column.name()));
    for (Check check : checks) {
      check.refs(Ref.Column.class).forEach(column -> named.add(column.name()));
      for (Ref.Other other : check.refs(Ref.Other.class)) {
        Optional.ofNullable(other.column()).ifPresent(column -> demand.add(other.table(), column));
      }
    }
    for (String name : named) {
      if (ColumnPath.of(name, demand.columnsOf(table)).isEmpty()) {
        demand.add(table, name);
      }
    }
    for (Ref.Code code : sqlOf(contract, checks)) {
      var unused = demand.add(ParsedUserSql.inspect(session.engine(), code).treeOn(table));
    }
    return demand;
  }
}
