package dev.weir.lake;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.Rank;
import dev.weir.core.journal.AlertOutbox;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Baselines;
import dev.weir.lake.catalog.Bases;
import dev.weir.lake.catalog.Bond;
import dev.weir.lake.catalog.Database;
import dev.weir.lake.catalog.Deliveries;
import dev.weir.lake.catalog.Digests;
import dev.weir.lake.catalog.History;
import dev.weir.lake.catalog.Identities;
import dev.weir.lake.catalog.Lease;
import dev.weir.lake.catalog.Loads;
import dev.weir.lake.catalog.Manifests;
import dev.weir.lake.catalog.Pointers;
import dev.weir.lake.catalog.Spellings;
import dev.weir.lake.catalog.StoredOutbox;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Tally;
import dev.weir.lake.iceberg.DamageLog;
import dev.weir.lake.iceberg.Suspects;
import dev.weir.lake.iceberg.Warehouse;
import dev.weir.lake.journal.Disclosure;
import dev.weir.lake.store.Bucket;
import dev.weir.lake.store.OwnerOnly;
import dev.weir.lake.store.RawStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open lake: its folder and its catalog. */
public final class Lake implements AutoCloseable {

  private static final String WORK = "work";

  private final Path root;
  private final Bond bond;
  private final Database database;
  private final RawStore raw;
  private final DamageLog damage = new DamageLog();
  private @Nullable Warehouse warehouse;

  private long turn;

  private Lake(Path root, Bond bond, Database database) {
    this.bond = bond;
    this.root = root;
    this.database = database;
    this.raw = new RawStore(bond.storage());
  }

  /** Opens the lake in a folder, and first creates it there if there is none. */
  public static Lake create(Settings settings) {
    try {
      Path root = prepare(settings.lake());
      Bond bond = new Bond(settings, root);
      return new Lake(root, bond, bond.create()).withFolder();
    } catch (IOException e) {
      throw WeirException.cannot("create the lake", e);
    }
  }

  /** With its data in S3 and its catalog on a server, a lake may be new to this machine. */
  private Lake withFolder() throws IOException {
    try {
      if (bond.storage() instanceof Bucket && !Bond.isLake(root)) {
        var unused = prepare(root);
        bond.markFolder(database);
      }
      return this;
    } catch (IOException | WeirException e) {
      close();
      throw e;
    }
  }

  private static Path prepare(Path folder) throws IOException {
    Files.createDirectories(folder);
    refuseForeign(folder);
    if (!Bond.isLake(folder)) {
      OwnerOnly.close(folder);
    }
    return folder.toRealPath();
  }

  /** A run empties {@code work} and overwrites {@code docs}, so the folder must be Weir's alone. */
  private static void refuseForeign(Path folder) throws IOException {
    Optional<String> other;
    try (Stream<Path> entries = Files.list(folder)) {
      other =
          entries
              .map(entry -> String.valueOf(entry.getFileName()))
              .filter(name -> !name.startsWith(".") && !name.equals("lost+found"))
              .sorted()
              .findFirst();
    }
    // Looked for last, because another run may be creating the lake just now.
    if (other.isPresent() && !Bond.isLake(folder)) {
      throw WeirException.invalid(
          "Cannot start a lake in "
              + folder
              + ": it holds '"
              + other.get()
              + "' and no catalog. Set 'lake' in weir.yml to an empty or new folder, or restore the"
              + " catalog if this was a lake.");
    }
  }

  /** Empty if no run has created it yet. Until {@link #lock}, it stays as it was when opened. */
  public static Optional<Lake> open(Settings settings) {
    return open(settings, Bond::open);
  }

  private static Optional<Lake> open(Settings settings, Function<Bond, Optional<Database>> how) {
    Path folder = settings.lake();
    if (Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      throw WeirException.couldNotRun(
          "Cannot open the lake " + folder + ": it belongs to another user.");
    }
    try {
      Path root = Files.exists(folder) ? folder.toRealPath() : folder;
      Bond bond = new Bond(settings, root);
      Database database = how.apply(bond).orElse(null);
      return database == null
          ? Optional.empty()
          : Optional.of(new Lake(root, bond, database).withFolder());
    } catch (IOException e) {
      throw WeirException.cannot("open the lake", e);
    }
  }

  public static Lake require(Settings settings) {
    return open(settings).orElseThrow(() -> absent(settings));
  }

  /** Even one that was moved or copied, whose tables must not be used before it is relocated. */
  public static Lake requireAnywhere(Settings settings) {
    return open(settings, Bond::openAnywhere).orElseThrow(() -> absent(settings));
  }

  private static WeirException absent(Settings settings) {
    return WeirException.invalid(
        "There is no lake at "
            + settings.remoteLake().orElse(settings.lake().toString())
            + " yet. To create it: weir run");
  }

  /**
   * Finds rows that the caller reads later, so it closes the catalog alone. Local copies of a
   * bucket's files then stay until the process ends.
   */
  public <T> T closeCatalogAfter(Supplier<T> lookup) {
    try (database) {
      return lookup.get();
    }
  }

  public Lease lock(Progress progress) {
    Lease lease = Lease.acquire(database, progress);
    turn = lease.turn();
    try {
      // Another folder may have taken the catalog over during the wait.
      bond.claim(database);
      bond.migrate(database, lease);
      Set<Pointers.Key> unrecorded = new Suspects(database, bond.storage()).unrecorded();
      if (!unrecorded.isEmpty()) {
        warehouse().recordChecksums(unrecorded, lease, progress);
      }
    } catch (WeirException e) {
      lease.close();
      throw e;
    }
    return lease;
  }

  public Bond bond() {
    return bond;
  }

  public Database database() {
    return database;
  }

  /**
   * For the holder of the lock. It is in the lake so that finished files move into place without a
   * copy.
   */
  public Scratch scratch() {
    Path work = root.resolve(WORK);
    // Only those of earlier holders: this one may have stalled, and been followed by others.
    for (String name : Objects.requireNonNullElse(work.toFile().list(), new String[0])) {
      if (!name.matches("[0-9]{1,18}") || Long.parseLong(name) < turn) {
        Scratch.deleteTree(work.resolve(name));
      }
    }
    return Scratch.under(work.resolve(Long.toString(turn)));
  }

  public Deliveries deliveries() {
    return new Deliveries(database, bond.clock());
  }

  public History history() {
    return new History(database);
  }

  public Baselines baselines() {
    return new Baselines(database);
  }

  public Bases bases() {
    return new Bases(database);
  }

  public Digests digests() {
    return new Digests(database);
  }

  public AlertOutbox outbox(Lease lease) {
    return new StoredOutbox(database, lease);
  }

  public Spellings spellings() {
    return new Spellings(database);
  }

  public Loads loads() {
    return new Loads(database);
  }

  public Identities identities() {
    return new Identities(database);
  }

  public Manifests manifests() {
    return new Manifests(database);
  }

  public RawStore raw() {
    return raw;
  }

  public DamageLog damage() {
    return damage;
  }

  /** Opened on first use, because a run with nothing new never needs Iceberg. */
  public Warehouse warehouse() {
    if (warehouse == null) {
      warehouse = new Warehouse(database, bond.storage(), damage);
    }
    return warehouse;
  }

  /** The project's tables in the latest release; one that is not published yet has no rows. */
  public Tables published(Project project) {
    return published(project, history().latestRelease(), Set.of());
  }

  /** The tables in one release, without the rows of some deliveries. */
  public Tables published(Project project, long release, Set<Long> leftOut) {
    Map<String, TableState> tables = history().tables(release);
    Project guarded = Disclosure.of(project, this).project();
    return Tables.lazy(
        project.contracts().keySet(),
        name -> {
          Contract contract = guarded.contract(name);
          TableState table = tables.get(name);
          if (table == null) {
            return contract.declared();
          }

          Expr isLeftOut =
              leftOut.isEmpty() ? Sql.FALSE : isOf(leftOut, loads().of(name, release).values());
          return warehouse()
              .read(TableName.of(name), release)
              .map(
                  contents ->
                      new Dataset(
                          contents.without(isLeftOut),
                          contents.schema(),
                          contract.hiddenAmong(contents.schema().names())))
              .or(contract::declared);
        });
  }

  /** A delivery's rows have its rank, or one between that and the rank of the one before it. */
  private static Expr isOf(Set<Long> deliveries, Collection<Tally> tallies) {
    List<Tally> loaded =
        tallies.stream()
            .filter(Tally::isLoaded)
            .sorted(Comparator.comparingLong(Tally::rank))
            .toList();
    return Sql.or(
        IntStream.range(0, loaded.size())
            .filter(i -> deliveries.contains(loaded.get(i).delivery()))
            .mapToObj(
                i ->
                    Sql.and(
                        Rank.VALUE.gt(Sql.literal(i == 0 ? 0 : loaded.get(i - 1).rank())),
                        Sql.not(Rank.VALUE.gt(Sql.literal(loaded.get(i).rank()))))));
  }

  @Override
  public void close() {
    bond.leave(database);
    bond.storage().close();
    database.close();
  }
}
