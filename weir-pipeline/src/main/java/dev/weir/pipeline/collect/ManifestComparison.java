package dev.weir.pipeline.collect;

import dev.weir.core.ExitCode;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.Manifest;
import dev.weir.core.origin.Source;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.plan.NotReady;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a delivery, and the files that came with it, with one manifest. */
public final class ManifestComparison {
  private final CollectContext context;
  private final ManifestFiles files;
  private final Settings settings;
  private final ManifestStore catalog;
  private final Map<String, Optional<Delivery>> taken = new HashMap<>();
  private final Map<Long, Boolean> answering = new HashMap<>();
  private final Map<List<Object>, Optional<String>> digests = new HashMap<>();

  ManifestComparison(CollectContext context, ManifestFiles files) {
    this.context = context;
    this.files = files;
    this.settings = context.project().settings();
    this.catalog = context.lake().manifests();
  }

  public static CheckResult finding(String text) {
    return CheckResult.builtIn(
        Verdict.MANIFEST, "a delivery must be as its manifest says", Status.FAILED, text);
  }

  Source source(Delivery delivery) {
    return context.project().contract(delivery.table()).origin().asSource().orElseThrow();
  }

  Source.Arrival at(Delivery delivery, String path) {
    return source(delivery).at(settings, path);
  }

  /** Returns why a delivery is not ready, or nothing if it is as the manifest says. */
  Optional<NotReady> judge(Delivery delivery, ManifestStore.Kept kept) {
    try {
      return compare(delivery, kept);
    } catch (WeirException e) {
      return Optional.of(
          e.exitCode() == ExitCode.COULD_NOT_RUN
              ? NotReady.blocked(Gate.stopped(e))
              : blockOnceSettled(delivery, kept, kept.path(), e.getMessage()));
    }
  }

  private Optional<NotReady> compare(Delivery delivery, ManifestStore.Kept kept) {
    Manifest manifest = files.read(kept).orElse(null);
    if (manifest == null) {
      String whose =
          source(delivery).manifestOf(delivery.path()).isPresent()
              ? ""
              : ", which another table expects in this folder. If it never covers these files,"
                  + " set 'manifest: none' under 'from'";
      return waiting(delivery, (kept.isAbsent() ? "" : "the rest of ") + kept.path() + whose);
    }
    Manifest.Entry own = manifest.files().get(delivery.path());
    if (own == null) {
      boolean stopsInItsName =
          manifest.files().keySet().stream()
              .anyMatch(path -> delivery.path().startsWith(path) && !at(delivery, path).exists());
      return stopsInItsName
          ? waiting(delivery, "the rest of " + kept.path())
          : Optional.of(
              blockOnceSettled(
                  delivery,
                  kept,
                  delivery.path(),
                  kept.path()
                      + " does not list "
                      + delivery.path()
                      + "; it lists "
                      + (manifest.files().isEmpty()
                          ? "nothing"
                          : Names.list(manifest.files().keySet()))));
    }
    if (delivery.isAbsent()) {
      return waiting(delivery, delivery.path() + ", which " + kept.path() + " lists");
    }
    Optional<NotReady> reason = compareOwn(delivery, kept, own);
    return reason.isPresent() ? reason : compareOthers(delivery, kept, manifest);
  }

  private Optional<NotReady> compareOwn(
      Delivery delivery, ManifestStore.Kept kept, Manifest.Entry own) {
    if (own.digest() != null) {
      return mismatch(delivery, kept, own, digest(delivery, own));
    }
    // Without a checksum, only a manifest written after the file says that the file is whole.
    Source.Arrival file = at(delivery, own.path());
    boolean isNewer =
        file.modified()
            .orElse(Instant.MIN)
            .isAfter(at(delivery, kept.path()).modified().orElse(Instant.MIN));
    if ((isNewer && !file.hasSettled(context.session().progress())) || hasChanged(delivery)) {
      return waiting(delivery, "the rest of " + delivery.path());
    }
    boolean isUsed =
        context.lake().deliveries().atPath(delivery.table(), delivery.path()).stream()
            .filter(
                other -> other.id() != delivery.id() && other.state() != DeliveryState.SUPERSEDED)
            .flatMap(other -> catalog.of(other).stream())
            .anyMatch(old -> old.confirmed() && old.manifest().equals(kept));
    return isUsed
        ? waiting(delivery, "a new " + kept.path() + ", as the one there came with an earlier file")
        : Optional.empty();
  }

  /**
   * Compares the other files that the manifest lists. Those that are open deliveries get their own
   * comparison.
   */
  private Optional<NotReady> compareOthers(
      Delivery delivery, ManifestStore.Kept kept, Manifest manifest) {
    List<String> missing = new ArrayList<>();
    Optional<NotReady> reason = Optional.empty();
    for (Manifest.Entry entry : manifest.files().values()) {
      Delivery other = taken(entry.path());
      if (other != null && other.state() == DeliveryState.SKIPPED) {
        continue;
      }
      if (other == null) {
        Source.Arrival file = at(delivery, entry.path());
        if (!file.exists()) {
          missing.add(entry.path());
        } else if (reason.isEmpty()) {
          reason = compareUntaken(delivery, kept, entry, file);
        }
      } else if (other.isAbsent()) {
        missing.add(entry.path());
      } else if (reason.isEmpty() && !answersForItself(other) && entry.digest() != null) {
        reason = mismatch(delivery, kept, entry, digest(other, entry));
      }
    }
    return missing.isEmpty()
        ? reason
        : waiting(delivery, Names.list(missing) + ", which " + kept.path() + " lists");
  }

  /**
   * A delivery that is closed or confirmed may belong to the previous drop, which had the same
   * path.
   */
  private boolean answersForItself(Delivery other) {
    return answering.computeIfAbsent(
        other.id(),
        unused ->
            other.state().isOpen()
                && catalog.of(other).filter(ManifestStore.Listing::confirmed).isEmpty());
  }

  /** A listed file that no table takes is read where it is. */
  private Optional<NotReady> compareUntaken(
      Delivery delivery, ManifestStore.Kept kept, Manifest.Entry entry, Source.Arrival file) {
    if (file.leadsAwayFrom(kept.path())) {
      throw WeirException.badData(
          kept.path() + " lists " + entry.path() + ", which is a link out of its folder");
    }
    if (entry.digest() == null) {
      return Optional.empty();
    }
    return digests
        .computeIfAbsent(
            List.of(file.path(), entry.algorithm()),
            unused -> FileHashes.digest(file, entry.algorithm()))
        .map(found -> mismatch(delivery, kept, entry, found))
        .orElseGet(() -> waiting(delivery, "the rest of " + entry.path()));
  }

  private Optional<NotReady> mismatch(
      Delivery delivery, ManifestStore.Kept kept, Manifest.Entry entry, String found) {
    return found.equals(entry.digest())
        ? Optional.empty()
        : Optional.of(
            blockOnceSettled(
                delivery,
                kept,
                entry.path(),
                entry.path()
                    + " has the "
                    + entry.algorithm()
                    + " checksum "
                    + found
                    + ", but "
                    + kept.path()
                    + " says "
                    + entry.digest()));
  }

  /**
   * Blocks a mismatch only once the file and the manifest have stopped changing, since an upload
   * may be in progress.
   */
  private NotReady blockOnceSettled(
      Delivery delivery, ManifestStore.Kept kept, String path, String finding) {
    Source.Arrival manifest = at(delivery, kept.path());
    Delivery copied = taken(path);
    boolean isSettled =
        at(delivery, path).hasSettled(context.session().progress())
            && manifest.hasSettled(context.session().progress())
            && (!manifest.exists() || manifest.hasVersion(kept.version()))
            && (copied == null || !hasChanged(copied));
    return isSettled
        ? NotReady.blocked(Verdict.unread(finding(finding)))
        : waiting(delivery, "an upload to end: " + finding).orElseThrow();
  }

  private Optional<NotReady> waiting(Delivery delivery, String what) {
    return Optional.of(
        NotReady.waiting(
            what,
            delivery.arrivedAt(),
            context.project().contract(delivery.table()),
            context.now()));
  }

  private boolean hasChanged(Delivery delivery) {
    Source.Arrival now = at(delivery, delivery.path());
    return now.exists() && !context.lake().deliveries().hasSeen(delivery.table(), now);
  }

  /** Returns the latest delivery at a path, in any table. */
  private @Nullable Delivery taken(String path) {
    return taken
        .computeIfAbsent(
            path,
            unused ->
                context.project().contracts().values().stream()
                    .filter(contract -> !contract.isProduct())
                    .flatMap(contract -> latest(contract.table(), path).stream())
                    .findFirst())
        .orElse(null);
  }

  Optional<Delivery> latest(String table, String path) {
    return context.lake().deliveries().atPath(table, path).stream()
        .filter(delivery -> delivery.state() != DeliveryState.SUPERSEDED)
        .reduce((older, newer) -> newer);
  }

  String digest(Delivery delivery, Manifest.Entry entry) {
    if (entry.algorithm().equals("SHA-256")) {
      return delivery.sha256();
    }
    Path copy = context.lake().raw().file(delivery).path();
    return digests
        .computeIfAbsent(
            List.of(copy, entry.algorithm()),
            unused -> Optional.of(FileHashes.digest(copy, entry.algorithm())))
        .orElseThrow();
  }
}
