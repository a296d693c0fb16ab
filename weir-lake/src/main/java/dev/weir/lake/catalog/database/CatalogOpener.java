package dev.weir.lake.catalog.database;

import static dev.weir.lake.catalog.database.CatalogBinding.MARK;
import static dev.weir.lake.catalog.database.CatalogBinding.SQLITE;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Settings;
import dev.weir.lake.store.BucketStorage;
import dev.weir.lake.store.FolderStorage;
import dev.weir.lake.store.LakeStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connects to a lake's catalog or creates it, and refuses the catalog of another lake. */
public final class CatalogOpener {
  private final Settings settings;
  private final Path root;
  private final @Nullable Node server;
  private final LakeStorage storage;

  public CatalogOpener(Settings settings, Path root) {
    this(settings, root, storage(settings, root, root));
  }

  public CatalogOpener(Settings settings, Path root, LakeStorage storage) {
    this.settings = settings;
    this.root = root;
    this.server = settings.file().get("catalog").orElse(null);
    this.storage = storage;
  }

  /** Returns where a lake's files are. A bucket's downloads are cached in the given folder. */
  public static LakeStorage storage(Settings settings, Path root, Path folder) {
    String bucket = settings.remoteLake().orElse(null);
    return bucket == null
        ? new FolderStorage(root.toString())
        : new BucketStorage(settings, bucket, folder.resolve("cache"));
  }

  public static boolean isLake(Path folder) {
    return Files.exists(folder.resolve(SQLITE)) || Files.exists(folder.resolve(MARK));
  }

  /** Connects, and first creates the catalog if the lake is new. */
  public CatalogBinding create() {
    boolean hasData = hasData();
    return closingOnFailure(
        connect(),
        binding -> {
          if (!CatalogSchema.exists(binding.database())) {
            refuseEmpty(binding.database().backend().name(), hasData);
            binding.start();
          }
          binding.verify();
          return binding;
        });
  }

  /** Connects to a snapshot of the catalog, if a run has created the lake. */
  public Optional<CatalogBinding> open() {
    return open(CatalogBinding::verify);
  }

  /** Does the same even if the folder or the catalog was moved or copied. */
  public Optional<CatalogBinding> openAnywhere() {
    return open(CatalogBinding::verifyOwner);
  }

  private Optional<CatalogBinding> open(Consumer<CatalogBinding> verification) {
    if (server == null && !isLake(root)) {
      return Optional.empty();
    }
    // This comes before the snapshot, because another run may be creating the lake just now.
    boolean hasData = hasData();
    return closingOnFailure(
        connect(),
        binding -> {
          CatalogDatabase database = binding.database();
          binding.migration().prepareForReading();
          database.beginSnapshot();
          if (!CatalogSchema.exists(database)) {
            refuseEmpty(database.backend().name(), hasData);
            database.close();
            return Optional.empty();
          }
          if (binding.migration().isOvertaken()) {
            database.close();
            return open(verification);
          }
          verification.accept(binding);
          return Optional.of(binding);
        });
  }

  /**
   * Copies the catalog, as of one moment, to a SQLite file in a working folder, and binds that to
   * other storage. The copy is empty if no run has created the lake.
   */
  public CatalogBinding copyTo(Path folder, LakeStorage overlay) {
    refuseOtherKind();
    boolean hasData = hasData();
    Path file = folder.resolve(SQLITE);
    if (Files.exists(root.resolve(SQLITE))) {
      SqliteFileCopy.copy(root.resolve(SQLITE), file);
    }
    var database =
        new CatalogDatabase(SqliteBackend.workingCopy(file, root), settings.engine().clock());
    return closingOnFailure(
        new CatalogBinding(folder, null, overlay, database),
        copy -> {
          if (!CatalogSchema.exists(database)) {
            copy.start();
            if (server == null || !copiesServer(database, hasData)) {
              refuseEmpty("the catalog " + root.resolve(SQLITE), hasData);
              storage.bucket().ifPresent(BucketBinding::requireEmpty);
            }
          }
          copy.verify();
          return copy;
        });
  }

  /** Returns false if the server has no catalog yet. */
  private boolean copiesServer(CatalogDatabase copy, boolean hasData) {
    CatalogBinding real = connect();
    try (CatalogDatabase database = real.database()) {
      database.beginSnapshot();
      if (!CatalogSchema.exists(database)) {
        refuseEmpty(database.backend().name(), hasData);
        return false;
      }
      real.verify();
      copy.transaction(new CatalogCopy(database, copy)::copy);
      return true;
    }
  }

  private void refuseOtherKind() {
    if (server == null && Files.exists(root.resolve(MARK))) {
      throw WeirException.invalid(
          "The lake at %s has its catalog in PostgreSQL, but weir.yml names none. Put 'catalog'"
              + " back, or set 'lake' to a new folder.",
          root);
    }
    if (server != null && Files.exists(root.resolve(SQLITE))) {
      throw server.error(
          "the lake at %s has its catalog in %s. Remove 'catalog', or set 'lake' to a new folder."
              .formatted(root, SQLITE));
    }
  }

  private CatalogBinding connect() {
    refuseOtherKind();
    CatalogBackend backend =
        server == null
            ? new SqliteBackend(root.resolve(SQLITE))
            : new PostgresBackend(server, settings.environment());
    return new CatalogBinding(
        root, server, storage, new CatalogDatabase(backend, settings.engine().clock()));
  }

  private boolean hasData() {
    return isLake(root)
        && (Files.exists(root.resolve("raw")) || Files.exists(root.resolve("tables")));
  }

  private void refuseEmpty(String catalog, boolean hasData) {
    if (hasData) {
      throw WeirException.invalid(
          "The lake at %s has data, but %s is empty. Name or restore the lake's own catalog, or set"
              + " 'lake' to a new folder.",
          root, catalog);
    }
  }

  private static <T> T closingOnFailure(CatalogBinding binding, Function<CatalogBinding, T> work) {
    try {
      return work.apply(binding);
    } catch (RuntimeException e) {
      binding.database().close();
      throw e;
    }
  }
}
