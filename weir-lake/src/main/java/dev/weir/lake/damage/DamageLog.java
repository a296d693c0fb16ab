package dev.weir.lake.damage;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Collects the damage that one command has met, by table. Damage is noted where it is found, so a
 * run learns of it even if a check has turned the error into its verdict.
 */
public final class DamageLog {
  private final Map<String, TableDamage> found = new ConcurrentHashMap<>();
  private final Set<String> stopped = ConcurrentHashMap.newKeySet();

  /** Notes the damage, and returns the error to throw. */
  public DamageException add(TableDamage damage) {
    found.putIfAbsent(damage.table(), damage);
    return new DamageException(damage);
  }

  public Map<String, TableDamage> all() {
    return new TreeMap<>(found);
  }

  /** Forgets damage that is not in the latest release, or that a replay leaves behind. */
  public void forget(String table) {
    found.remove(table);
    stopped.remove(table);
  }

  /** Keeps all damaged tables from being read or changed. */
  public void stopAll() {
    stopped.addAll(found.keySet());
  }

  public boolean isStopped(String table) {
    return stopped.contains(table);
  }

  /** Returns the damage of any table that has not been stopped yet. */
  public Optional<TableDamage> newDamage() {
    return all().values().stream().filter(damage -> !isStopped(damage.table())).findFirst();
  }

  public void requireNone() {
    all().keySet().forEach(this::requireNotStopped);
    requireNoNewDamage();
  }

  public void requireNoNewDamage() {
    Optional<TableDamage> news = newDamage();
    if (news.isPresent()) {
      throw new DamageException(news.get());
    }
  }

  public void requireNotStopped(String table) {
    if (isStopped(table)) {
      throw new DamageException(requireNonNull(found.get(table)));
    }
  }
}
