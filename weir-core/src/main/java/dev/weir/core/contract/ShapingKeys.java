package dev.weir.core.contract;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Refuses the {@code aliases}, {@code optional} and {@code compute} that cannot work. */
final class ShapingKeys {
  /** These functions give another result in a replay, whatever the clock says. */
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "rand(n|om|str|om_normal)?|uniform|uuid(v[47])?|gen_random_uuid|shuffle|setseed|(next|curr)val"
              + "|monotonically_increasing_id|spark_partition_id|input_file_\\w+|txid_current|version"
              + "|current_(setting|query\\w*|\\w+_id)|getenv|getvariable");

  private ShapingKeys() {}

  static void verify(Contract contract, Node root) {
    Map<String, String> owners = new HashMap<>();
    contract
        .columns()
        .forEach(column -> owners.putIfAbsent(Names.loose(column.name()), column.name()));
    for (ColumnSpec column : contract.columns()) {
      Node spec = root.require("columns").members().get(column.name());
      if (spec != null && spec.kind() == Node.Kind.MAP) {
        refuseIneffective(contract, column, spec);
        spec.oneOrMore("aliases").forEach(alias -> claim(alias, column, owners));
        verifyOptional(contract.load(), column, spec);
        spec.get("compute").ifPresent(compute -> verifyCompute(column, compute));
      }
    }
    // This refuses columns that are computed from each other.
    var unused = new ComputedColumns(contract.columns()).rounds();
  }

  private static void refuseIneffective(Contract contract, ColumnSpec column, Node spec) {
    if (contract.isProduct()) {
      for (String key : List.of("aliases", "optional")) {
        IneffectiveKeys.refuse(spec, key, "a product, whose columns its own definition names");
      }
      if (column.isComputed()) {
        throw spec.require("compute")
            .error(
                "'compute' shapes a delivery, and a product has none. Compute the column in a"
                    + " product's 'sql'.");
      }
    }
    if (contract.origin().deliversMessages()) {
      IneffectiveKeys.refuse(spec, "optional", "a topic, whose messages may lack any field");
    }
    if (column.isDerived()) {
      if (contract.isFromPath(column.name())) {
        throw spec.require("compute")
            .error(
                "the path fills %s, and 'compute' does not use that value. Name %<s in it, or write"
                    + " * in 'files'.",
                column.name());
      }
      for (String key : List.of("aliases", "optional", "missing")) {
        IneffectiveKeys.refuse(
            spec, key, "a column that is computed from others, and not delivered");
      }
    }
  }

  private static void claim(Node alias, ColumnSpec column, Map<String, String> owners) {
    if (alias.text().isBlank() || Position.isReserved(alias.text())) {
      throw alias.error("an alias cannot be empty or start with " + Position.RESERVED_PREFIX + ".");
    }
    String owner = owners.computeIfAbsent(Names.loose(alias.text()), unused -> column.name());
    if (!owner.equals(column.name())) {
      throw alias.error(
          "'%s' already stands for the column %s, and a header can fill only one. Remove the alias,"
              + " or copy the column with 'compute'.",
          alias.text(), owner);
    }
  }

  private static void verifyOptional(Load load, ColumnSpec column, Node spec) {
    // An expression can give a value where the file has none.
    if (column.optional() && !column.isComputed()) {
      String role =
          load.key().contains(column.name())
              ? "part of the key"
              : column.name().equals(load.watermark()) ? "the watermark" : "";
      if (!role.isEmpty()) {
        throw spec.require("optional")
            .error(
                "%s is %s, so every delivery must have it. Remove 'optional'.",
                column.name(), role);
      }
    }
  }

  private static void verifyCompute(ColumnSpec column, Node compute) {
    if (compute.text().isBlank()) {
      throw compute.expected("SQL");
    }
    if (column.type() == null) {
      throw compute.error("'compute' needs a 'type' beside it.");
    }
    SqlNames names = SqlNames.in(compute.text());
    if (names.readsBeyondNames()) {
      throw compute.error(
          "'compute' can read only columns of its own record, each by its name. For a query, build"
              + " a product.");
    }
    List<String> unrepeatable = Lists.filter(names.functions(), UNREPEATABLE.asMatchPredicate());
    if (!unrepeatable.isEmpty()) {
      throw compute.error(
          "%s() would give another value in a replay. Compute the column from the record alone, as"
              + " md5(id) does.",
          unrepeatable.get(0));
    }
  }
}
