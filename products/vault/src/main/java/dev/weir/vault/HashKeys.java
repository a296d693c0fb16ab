package dev.weir.vault;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.config.Node;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.List;
import java.util.Map;

/**
 * Says which columns of a source make a vault table's hash keys, and how they are hashed.
 *
 * @param name of the hub or link that the table is or describes
 * @param parts a hub's business key under its name, or a link's for each of its hubs
 * @param statesCase whether the contract has {@code case_sensitive}, and does not leave it open
 */
record HashKeys(
    String name,
    Map<String, List<Node>> parts,
    String algorithm,
    VaultHash.Texts texts,
    boolean statesCase) {
  static String hashColumn(String name) {
    return name + "_hk";
  }

  /** Returns these keys or, if they name no columns, the source's own key. */
  HashKeys orKeyOf(Load source, Node place) {
    if (!parts.isEmpty()) {
      return this;
    }
    if (source.key().isEmpty()) {
      throw place.error(
          place
              + " has no 'key' in its contract. Name the business key here, such as key:"
              + " [customer_id]");
    }
    List<Node> columns = Lists.map(source.key(), place::withValue);
    return new HashKeys(name, Map.of(name, columns), algorithm, texts, statesCase);
  }

  boolean keepsCase() {
    return texts == VaultHash.Texts.TRIMMED;
  }

  /** Returns the keys as if {@code case_sensitive} said the opposite. */
  HashKeys withOtherCase() {
    VaultHash.Texts other =
        keepsCase() ? VaultHash.Texts.TRIMMED_IN_UPPER_CASE : VaultHash.Texts.TRIMMED;
    return new HashKeys(name, parts, algorithm, other, statesCase);
  }

  /** Names the hubs and the link whose hash keys these make. */
  List<String> names() {
    return Sql.concat(List.of(name), List.copyOf(parts.keySet()));
  }

  List<Operand> columns(Dataset source) {
    return parts.values().stream().flatMap(part -> columns(source, part).stream()).toList();
  }

  static List<Operand> columns(Dataset source, List<Node> names) {
    List<String> known = Lists.filter(source.schema().names(), name -> !Position.isReserved(name));
    return Lists.map(names, name -> source.column(name.oneOf("column", known)));
  }

  /** Hashes all the parts together. */
  Operand hash(Dataset source) {
    return hash(name, columns(source));
  }

  /** Hashes each hub of a link. */
  List<Operand> hubHashes(Dataset source) {
    return Lists.map(parts.entrySet(), hub -> hash(hub.getKey(), columns(source, hub.getValue())));
  }

  private Operand hash(String of, List<Operand> columns) {
    return new Operand(hashColumn(of), VaultHash.of(algorithm, texts, columns), Type.TEXT);
  }
}
