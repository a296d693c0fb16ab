package dev.weir.lake;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.journal.AlertOutbox;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.CatalogOutbox;
import dev.weir.lake.catalog.DeadlineStore;
import dev.weir.lake.catalog.DecisionStore;
import dev.weir.lake.catalog.DeliveryIdentityStore;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.catalog.ErasureStore;
import dev.weir.lake.catalog.FingerprintStore;
import dev.weir.lake.catalog.LoadHistory;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.catalog.ReleaseHistory;
import dev.weir.lake.catalog.SpellingStore;
import dev.weir.lake.catalog.SummaryStore;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.CatalogBinding;
import dev.weir.lake.catalog.database.CatalogDatabase;
import dev.weir.lake.catalog.database.CatalogOpener;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.ChecksumScan;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.lake.store.BucketStorage;
import dev.weir.lake.store.FolderPermissions;
import dev.weir.lake.store.LakeStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens a lake, and gives access to its catalog, its raw copies and its Iceberg tables. Everything
 * that it stores is dated by the clock of the settings that it was opened with.
 */
public final class Lake implements AutoCloseable {

  private final Path root;
  private final CatalogBinding binding;
  private final CatalogDatabase database;
  private final RawStore raw;
  private final DamageLog damage = new DamageLog();
  private @Nullable IcebergTables iceberg;

  private long turn;

  Lake(Path root, CatalogBinding binding) {
    this.binding = binding;
    this.root = root;
    this.database = binding.database();
    this.raw = new RawStore(storage(), clock(), this::erasures);
  }

  /** Opens the lake in a folder, and first creates it there if there is none. */
  public static Lake create(Settings settings) {
    try {
      Path root = prepare(settings.lake());
      return new Lake(root, new CatalogOpener(settings, root).create()).withFolder();
    } catch (IOException e) {
      throw WeirException.cannot("create the lake", e);
    }
  }

  /** With its data in S3 and its catalog on a server, a lake may be new to this machine. */
  private Lake withFolder() throws IOException {
    try {
      if (storage() instanceof BucketStorage && !CatalogOpener.isLake(root)) {
        var unused = prepare(root);
        binding.markFolder();
      }
      return this;
    } catch (IOException | WeirException e) {
      close();
      throw e;
    }
  }

  /** Creates the folder of a lake if there is none, and returns it without links. */
  public static Path prepare(Path folder) throws IOException {
    Files.createDirectories(folder);
    refuseForeign(folder);
    if (!CatalogOpener.isLake(folder)) {
      FolderPermissions.close(folder);
      // A trial's lake often lies in a checkout, whose own list of ignored files does not name it.
      Path ignored = folder.resolve(".gitignore");
      if (Files.notExists(ignored)) {
        Files.writeString(ignored, "*\n");
      }
    }
    return folder.toRealPath();
  }

  /** A run empties {@code work} and overwrites {@code docs}, so the folder must be Weir's alone. */
  static void refuseForeign(Path folder) throws IOException {
    Optional<String> other;
    try (Stream<String> names =
        Files.list(folder).map(entry -> entry.toFile().getName()).sorted()) {
      other = names.filter(name -> !name.startsWith(".") && !name.equals("lost+found")).findFirst();
    }
    // The catalog is looked for last, because another run may be creating the lake just now.
    if (other.isPresent() && !CatalogOpener.isLake(folder)) {
      throw WeirException.invalid(
          "Cannot start a lake in %s: it holds '%s' and no catalog. Set 'lake' in weir.yml to an"
              + " empty or new folder, or restore the catalog if this was a lake.",
          folder, other.get());
    }
  }

  /** Opens the lake if it exists. Until {@link #lock}, the catalog appears as it is now. */
  public static Optional<Lake> open(Settings settings) {
    return open(settings, CatalogOpener::open);
  }

  private static Optional<Lake> open(
      Settings settings, Function<CatalogOpener, Optional<CatalogBinding>> how) {
    try {
      Path root = rootOf(settings);
      CatalogBinding binding = how.apply(new CatalogOpener(settings, root)).orElse(null);
      return binding == null ? Optional.empty() : Optional.of(new Lake(root, binding).withFolder());
    } catch (IOException e) {
      throw WeirException.cannot("open the lake", e);
    }
  }

  /** Returns the lake's folder without links, whether or not it exists. */
  public static Path rootOf(Settings settings) throws IOException {
    Path folder = settings.lake();
    if (Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      throw WeirException.couldNotRun(
          "Cannot open the lake " + folder + ": it belongs to another user.");
    }
    return Files.exists(folder) ? folder.toRealPath() : folder;
  }

  public static Lake require(Settings settings) {
    return open(settings).orElseThrow(() -> absent(settings));
  }

  /** Opens even a moved or copied lake, whose tables are unusable until it is relocated. */
  public static Lake requireAnywhere(Settings settings) {
    return open(settings, CatalogOpener::openAnywhere).orElseThrow(() -> absent(settings));
  }

  private static WeirException absent(Settings settings) {
    String place = settings.place().toString();
    return WeirException.invalid("There is no lake at " + place + " yet. To create it: weir run");
  }

  /**
   * Looks up rows that the caller reads later, and then closes only the catalog. Local copies of a
   * bucket's files stay until the process ends.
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
      binding.claim();
      binding.migrate(lease);
      binding.openLog(lease);
      Set<TableKey> unrecorded = new ChecksumScan(database, storage()).unrecorded();
      if (!unrecorded.isEmpty()) {
        iceberg().repair().recordChecksums(unrecorded, lease, progress);
      }
    } catch (WeirException e) {
      lease.close();
      throw e;
    }
    return lease;
  }

  public CatalogBinding binding() {
    return binding;
  }

  public LakeStorage storage() {
    return binding.storage();
  }

  public Clock clock() {
    return database.clock();
  }

  public CatalogDatabase database() {
    return database;
  }

  /**
   * Returns a working folder for the holder of the lock. It is in the lake, so that finished files
   * move into place without a copy.
   */
  public Scratch scratch() {
    Path work = binding.workFolder();
    // Only earlier holders' folders go, since this one may have stalled and others followed it.
    for (String name : Objects.requireNonNullElse(work.toFile().list(), new String[0])) {
      if (!name.matches("[0-9]{1,18}") || Long.parseLong(name) < turn) {
        Scratch.deleteTree(work.resolve(name));
      }
    }
    return Scratch.under(work.resolve(Long.toString(turn)));
  }

  public DeliveryStore deliveries() {
    return new DeliveryStore(database);
  }

  public ReleaseHistory history() {
    return new ReleaseHistory(database);
  }

  public BaselineStore baselines() {
    return new BaselineStore(database);
  }

  public FingerprintStore fingerprints() {
    return new FingerprintStore(database);
  }

  public SummaryStore summaries() {
    return new SummaryStore(database);
  }

  public AlertOutbox outbox(Lease lease) {
    return new CatalogOutbox(database, lease);
  }

  public SpellingStore spellings() {
    return new SpellingStore(database);
  }

  public LoadHistory loads() {
    return new LoadHistory(database);
  }

  public DeliveryIdentityStore identities() {
    return new DeliveryIdentityStore(database);
  }

  public ManifestStore manifests() {
    return new ManifestStore(database);
  }

  public DeadlineStore deadlines() {
    return new DeadlineStore(database);
  }

  public DecisionStore decisions() {
    return new DecisionStore(database);
  }

  public ErasureStore erasures() {
    return new ErasureStore(database());
  }

  public RawStore raw() {
    return raw;
  }

  public DamageLog damage() {
    return damage;
  }

  /** Opens the Iceberg tables on first use, because a run with nothing new never needs Iceberg. */
  public IcebergTables iceberg() {
    if (iceberg == null) {
      iceberg = new IcebergTables(database, storage(), damage);
    }
    return iceberg;
  }

  @Override
  public void close() {

    storage().close();
    database.close();
  }
}
