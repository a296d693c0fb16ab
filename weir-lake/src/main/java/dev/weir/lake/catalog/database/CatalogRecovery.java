package dev.weir.lake.catalog.database;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.input.LakeFolders;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.store.LakeStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a catalog and its log against each other, and restores the one that is damaged from the
 * other. A move between SQLite and PostgreSQL is the rebuilding of a catalog that is not there.
 */
public final class CatalogRecovery implements AutoCloseable {
  private static final int ATTEMPTS = 4;

  private final Settings settings;
  private final Path root;
  private final @Nullable Node server;
  private final Scratch scratch = Scratch.temporary();
  private final LakeStorage storage;
  private final CatalogOpener opener;
  private final List<String> done = new ArrayList<>();

  /**
   * Says what a repair did.
   *
   * @param pointsElsewhere whether the catalog has the paths of another place
   */
  public record Result(List<String> done, boolean isRebuilt, boolean pointsElsewhere) {}

  public CatalogRecovery(Settings settings, Path root) {
    this.settings = settings;
    this.root = root;
    this.server = settings.file().get("catalog").orElse(null);
    // With an empty cache, it is the bucket's own objects that are read.
    this.storage = CatalogOpener.storage(settings, root, scratch.newFile("lake"));
    this.opener = new CatalogOpener(settings, root, storage);
  }

  /** Tells whether a run has written to this lake. */
  public boolean hasLake() {
    return opener.hasData()
        || storage
            .bucket()
            .filter(bucket -> CatalogOpener.isLake(root) || bucket.anyObject().isPresent())
            .isPresent();
  }

  /** Takes no lock, and so looks again if a run has changed the log under it. */
  public CatalogReport check() {
    for (int attempt = 1; ; attempt++) {
      CatalogBackend real = opener.backend();
      // SQLite leaves traces even when it reads, and needs the right to write for that.
      CatalogBackend read =
          server == null
              ? SqliteBackend.workingCopy(scratch.newFile(LakeFolders.CATALOG), root)
              : real;
      try (CatalogAudit audit = audit(real, () -> copied(real, read))) {
        if (audit.logDamage().isEmpty()
            || attempt == ATTEMPTS
            || (attempt > 1 && new LogFolder(storage).list().equals(audit.listing()))) {
          return report(audit, read);
        }
      }
    }
  }

  private static CatalogBackend copied(CatalogBackend real, CatalogBackend read) {
    if (real instanceof SqliteBackend from
        && read instanceof SqliteBackend to
        && !from.isMissing()) {
      SqliteFileCopy.copy(from.file(), to.file());
    }
    return read;
  }

  private CatalogAudit audit(CatalogBackend backend) {
    return audit(backend, () -> backend);
  }

  private CatalogAudit audit(CatalogBackend backend, Supplier<CatalogBackend> read) {
    settings.engine().progress().step("Comparing the catalog with its log");
    CatalogAudit audit = CatalogAudit.of(read, new LogFolder(storage), settings.engine().clock());
    if (audit.isOfAnotherLake()) {
      audit.close();
      throw WeirException.invalid(
          "The lake at %s is not the one of %s. Correct 'lake' or 'catalog' in weir.yml. To give"
              + " this lake a new catalog, move that one away or name an empty database, and then:"
              + " %s",
          storage.root(), backend.name(), CatalogDamageException.REPAIR);
    }
    return audit;
  }

  private CatalogReport report(CatalogAudit audit, CatalogBackend read) {
    List<CatalogReport.Finding> findings = new ArrayList<>();
    String path = server == null ? LakeFolders.CATALOG : "catalog";
    if (opener.hasOtherKind()) {
      String other = server == null ? LakeFolders.CATALOG_MARK : LakeFolders.CATALOG;
      findings.add(
          new CatalogReport.Finding(
              other, "belongs to another catalog than the one that weir.yml names"));
    }
    audit.problem().ifPresent(problem -> findings.add(new CatalogReport.Finding(path, problem)));
    if (findings.isEmpty()) {
      CatalogBinding binding = opener.connect(read);
      try {
        lostMark(binding, audit)
            .ifPresent(
                mark -> findings.add(new CatalogReport.Finding(mark, "is missing or was changed")));
      } finally {
        binding.database().close();
      }
    }
    boolean isUsable = findings.isEmpty();
    audit
        .logDamage()
        .forEach(
            damage -> findings.add(new CatalogReport.Finding(damage.path(), damage.problem())));
    if (audit.lacksHead()) {
      findings.add(new CatalogReport.Finding(LogFolder.HEAD, "is missing or was changed"));
    }
    return new CatalogReport(
        findings, isUsable, audit.listing().files().size(), audit.listing().bytes());
  }

  /** Only the log proves that a lake without its mark is this catalog's. */
  private static Optional<String> lostMark(CatalogBinding binding, CatalogAudit audit) {
    return audit.replica().flatMap(unused -> binding.lostMark());
  }

  /** Makes the catalog that the settings name the lake's only one, and its log whole. */
  public Result repair() {
    boolean moves = opener.hasOtherKind();
    CatalogBackend sqlite = new SqliteBackend(root.resolve(LakeFolders.CATALOG));
    CatalogBackend backend = opener.backend();
    try (CatalogRebuild former = moves && server != null ? hold(sqlite) : null;
        CatalogRebuild target = hold(backend)) {
      if (former != null) {
        try (CatalogAudit audit = audit(sqlite)) {
          repairLog(former, audit);
        }
      }
      try (CatalogAudit audit = audit(backend)) {
        if (audit.problem().isEmpty() && !moves) {
          repairLog(target, audit);
          return result(false, target.binding().database());
        }
        CatalogReplica replica = audit.replica().orElseThrow(() -> beyondRepair(backend, audit));
        settings.engine().progress().step("Rebuilding the catalog");
        target.fillFrom(replica, audit.isCurrent(), moves);
        describe(backend, audit, replica.database(), moves);
        return result(true, replica.database());
      }
    }
  }

  private Result result(boolean isRebuilt, CatalogDatabase catalog) {
    return new Result(done, isRebuilt, !CatalogSchema.root(catalog).equals(storage.root()));
  }

  private CatalogRebuild hold(CatalogBackend backend) {
    return CatalogRebuild.lock(opener, backend, root, settings.engine());
  }

  /** Brings the log up to a sound catalog. One that may not write here is left to say so itself. */
  private void repairLog(CatalogRebuild held, CatalogAudit audit) {
    if (audit.problem().isPresent()) {
      return;
    }
    CatalogBinding binding = held.binding();
    lostMark(binding, audit)
        .ifPresent(
            mark -> {
              binding.mark();
              done.add("Wrote " + mark + " again.");
            });
    if (binding.isMisplaced()) {
      return;
    }
    Lease lease = held.lease();
    binding.migrate(lease);
    binding.openLog(lease);
    if (!audit.logDamage().isEmpty()) {
      lease.restartLog();
      done.add("Wrote " + LogFolder.NAME + " again from the catalog.");
    } else if (audit.lacksHead()) {
      done.add("Wrote " + LogFolder.HEAD + " again.");
    }
    // Even an empty transaction logs what other engines have changed.
    lease.write(() -> {});
  }

  private WeirException beyondRepair(CatalogBackend backend, CatalogAudit audit) {
    String damage =
        audit.logDamage().isEmpty()
            ? "The lake has no " + LogFolder.NAME + " yet."
            : audit.logDamage().stream()
                .map(WeirException::getMessage)
                .limit(5)
                .collect(Collectors.joining(" "));
    String advice =
        server == null && opener.hasOtherKind()
            ? "Put 'catalog' back in weir.yml, run "
                + CatalogDamageException.REPAIR
                + ", and then remove it again."
            : "Restore the catalog or " + LogFolder.NAME + " from a backup, and run this again.";
    return WeirException.badData(
        "Cannot rebuild %s, which %s: %s Nothing was changed. %s",
        backend.name(), audit.problem().orElse("is not this lake's yet"), damage, advice);
  }

  private void describe(
      CatalogBackend backend, CatalogAudit audit, CatalogDatabase rebuilt, boolean moves) {
    long release = rebuilt.number("SELECT max(release) FROM weir_releases");
    String has =
        "It has "
            + Plural.of(rebuilt.number("SELECT count(*) FROM weir_deliveries"), "delivery")
            + ", and "
            + (release == 0 ? "no release yet." : "its latest release is " + release + ".");
    if (moves) {
      done.add("Moved the catalog to " + (server == null ? "SQLite" : "PostgreSQL") + ". " + has);
    } else {
      done.add(
          "Rebuilt "
              + backend.name()
              + " from the lake's files, because it "
              + audit.problem().orElseThrow()
              + ". "
              + has);
    }
    if (audit.lacksHead() && !audit.isCurrent()) {
      done.add(
          LogFolder.HEAD + " was lost too, so Weir cannot tell whether the log had later files.");
    }
    List<String> others = new LoggedPointers(rebuilt, storage).others();
    if (!others.isEmpty() && !audit.isCurrent()) {
      done.add(
          "The tables of other tools are as they were when Weir last logged them: "
              + Names.list(others)
              + ".");
    }
  }

  @Override
  public void close() {
    storage.close();
    scratch.close();
  }
}
