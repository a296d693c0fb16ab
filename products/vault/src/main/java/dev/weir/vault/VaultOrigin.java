package dev.weir.vault;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Declares {@code from: vault}, and reads it as a hub, a link or a satellite. */
public final class VaultOrigin implements OriginType {
  private static final List<String> KINDS = List.of("hub", "link", "satellite");
  private static final Map<String, String> HASHES =
      new TreeMap<>(Map.of("md5", "MD5", "sha1", "SHA-1"));

  @Override
  public List<Key> keys() {
    return List.of(
        new Key(
            "vault",
            Value.ANY,
            "A Data Vault hub, link or satellite, such as `{hub: customer, of: customers, key:"
                + " [customer_id]}`."));
  }

  @Override
  public Origin configure(Node from) {
    Node vault = from.require(key());
    vault.allowing(
        Sql.concat(KINDS, List.of("of", "key", "hubs", "attributes", "hash", "case_sensitive")));
    List<String> kinds = KINDS.stream().filter(vault::has).toList();
    if (kinds.size() != 1) {
      throw vault.error(
          "'vault' needs exactly one of hub, link and satellite, such as {hub: customer, of:"
              + " customers, key: [customer_id]}");
    }
    String kind = kinds.get(0);
    List<String> own =
        kind.equals("hub")
            ? List.of("key")
            : kind.equals("link")
                ? List.of("hubs")
                : List.of(vault.has("hubs") ? "hubs" : "key", "attributes");
    vault.allowing(Sql.concat(List.of(kind, "of", "hash", "case_sensitive"), own));
    boolean byHubs = own.contains("hubs");
    String name = vault.require(kind).text();
    Node of = vault.require("of");
    List<VaultTable.SourceTable> feeds = new ArrayList<>();
    if (of.kind() == Node.Kind.MAP) {
      of.entries()
          .forEach(
              one -> feeds.add(feed(one.key(), Optional.of(one.value()), byHubs, name, vault)));
    } else {
      for (Node table : of.oneOrMore()) {
        Optional<Node> key = byHubs ? Optional.of(vault.require("hubs")) : vault.get("key");
        feeds.add(feed(table, key, byHubs, name, vault));
      }
    }
    if (feeds.isEmpty() || (kind.equals("satellite") && feeds.size() > 1)) {
      throw of.error(
          feeds.isEmpty()
              ? "'of' names no table."
              : "a satellite describes one source. Write a contract for each.");
    }
    if (feeds.stream().map(feed -> feed.keys().parts().keySet()).distinct().count() > 1 && byHubs) {
      throw of.error("each source of a link must name the same hubs.");
    }
    return kind.equals("satellite")
        ? new Satellite(vault, feeds.get(0), vault.oneOrMore("attributes"))
        : new HubOrLink(vault, feeds, byHubs);
  }

  private static VaultTable.SourceTable feed(
      Node table, Optional<Node> key, boolean byHubs, String name, Node vault) {
    // The hubs are sorted, so that a link and its satellite hash alike however they list them.
    Map<String, List<Node>> parts = new TreeMap<>();
    if (byHubs) {
      Node hubs = key.orElseThrow();
      if (hubs.kind() != Node.Kind.MAP || hubs.entries().size() < 2) {
        throw hubs.expected(
            "two hubs or more with their key columns, such as {order: order_id, customer:"
                + " customer_id}");
      }
      hubs.entries().forEach(hub -> parts.put(hub.name(), hub.value().oneOrMore()));
    } else {
      key.filter(columns -> !columns.isNull())
          .ifPresent(columns -> parts.put(name, columns.oneOrMore()));
    }
    String hash =
        vault
            .get("hash")
            .map(node -> node.withValue(Names.loose(node.text())).oneOf("hash", HASHES.keySet()))
            .orElse("md5");
    boolean keepsCase = vault.bool("case_sensitive", false);
    return new VaultTable.SourceTable(
        table,
        new HashKeys(
            name,
            parts,
            requireNonNull(HASHES.get(hash)),
            keepsCase ? VaultHash.Texts.TRIMMED : VaultHash.Texts.TRIMMED_IN_UPPER_CASE,
            vault.has("case_sensitive")));
  }
}
