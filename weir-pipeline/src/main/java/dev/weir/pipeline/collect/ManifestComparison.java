package dev.weir.pipeline.collect;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Gate;
import dev.weir.core.input.ErasedCopy;
import dev.weir.core.input.Manifest;
import dev.weir.core.origin.Source;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.FolderListing;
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
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a delivery, and the files that came with it, with one manifest. */
public final class ManifestComparison {
  private final CollectContext context;
  private final ManifestFiles files;

  private final ManifestStore catalog;
  private final Map<String, Optional<Delivery>> taken = new HashMap<>();
  private final Map<Long, Boolean> answering = new HashMap<>();
  private final Map<List<Object>, Optional<String>> digests = new HashMap<>();

  ManifestComparison(CollectContext context, ManifestFiles files) {
    this.context = context;
    this.files = files;

    this.catalog = context.lake().manifests();
  }

  public static CheckResult finding(String text) {
    return CheckResult.builtIn(
        Verdict.MANIFEST, "a delivery must be as its manifest says", Status.FAILED, text);
  }

  Source.Arrival at(Delivery delivery, String path) {
    return context.view().fileAt(delivery.table(), path);
  }

  /** Returns why a delivery is not ready, or nothing if it is as the manifest says. */
  Optional<NotReady> judge(Delivery delivery, ManifestStore.Kept kept) {
    Pair pair = new Pair(delivery, kept);
    try {
      return pair.compare();
    } catch (WeirException e) {
      return e.exitCode() == ExitCode.COULD_NOT_RUN
          ? Optional.of(NotReady.blocked(Gate.stopped(e)))
          : pair.blockOnceSettled(kept.path(), e.getMessage());
    }
  }

  /** One delivery and the manifest that should list it. */
  private final class Pair {
    private final Delivery delivery;
    private final ManifestStore.Kept kept;

    Pair(Delivery delivery, ManifestStore.Kept kept) {
      this.delivery = delivery;
      this.kept = kept;
    }

    Optional<NotReady> compare() {
      String path = delivery.path();
      Manifest manifest = files.read(kept).orElse(null);
      if (manifest == null) {
        String whose =
            context.view().source(delivery.table()).manifestOf(path).isPresent()
                ? ""
                : ", which another table expects in this folder. If it never covers these files,"
                    + " set 'manifest: none' under 'from'";
        return waiting((kept.isAbsent() ? "" : "the rest of ") + kept.path() + whose);
      }
      if (delivery.isFolder() && delivery.isAbsent()) {
        return waitingForListed("the files of " + path);
      }
      List<Delivery> own = FolderListing.filesOf(context.lake(), delivery);
      return own.stream()
          .flatMap(file -> compare(file, manifest).stream())
          .findFirst()
          .or(() -> compareOthers(manifest, Set.copyOf(Lists.map(own, Delivery::path))));
    }

    private Optional<NotReady> compare(Delivery file, Manifest manifest) {
      String path = file.path();
      Manifest.Entry own = manifest.files().get(path);
      if (own == null) {
        Set<String> listed = manifest.files().keySet();
        String names = listed.isEmpty() ? "nothing" : Names.list(listed);
        // A manifest that is still being written may end in the middle of this path.
        return listed.stream().anyMatch(start -> path.startsWith(start) && !file(start).exists())
            ? waiting("the rest of " + kept.path())
            : blockOnceSettled(
                path, kept.path() + " does not list " + path + "; it lists " + names);
      }
      return file.isAbsent() ? waitingForListed(path) : compareOwn(file, own);
    }

    private Optional<NotReady> compareOwn(Delivery copy, Manifest.Entry own) {
      if (own.digest() != null) {
        return mismatch(own, digest(copy, own));
      }
      // Without a checksum, only a manifest written after the file says that the file is whole.
      Source.Arrival file = file(own.path());
      Instant listedAt = file(kept.path()).modified().orElse(Instant.MIN);
      boolean isNewer = file.modified().filter(listedAt::isBefore).isPresent();
      if ((isNewer && !file.hasSettled(context.session().progress())) || hasChanged(copy)) {
        return waiting("the rest of " + copy.path());
      }
      boolean isUsed =
          context
              .standingAt(delivery.table(), delivery.path())
              .filter(other -> other.id() != delivery.id())
              .flatMap(other -> catalog.of(other).stream())
              .anyMatch(old -> old.confirmed() && old.manifest().equals(kept));
      return isUsed
          ? waiting("a new " + kept.path() + ", as the one there came with an earlier file")
          : Optional.empty();
    }

    /** Compares the other listed files. Those that are open deliveries get their own comparison. */
    private Optional<NotReady> compareOthers(Manifest manifest, Set<String> own) {
      List<String> missing = new ArrayList<>();
      Optional<NotReady> reason = Optional.empty();
      for (Manifest.Entry entry : manifest.files().values()) {
        Delivery other = taken(entry.path());
        if ((delivery.isFolder() && own.contains(entry.path()))
            || (other != null && other.state() == DeliveryState.SKIPPED)) {
          continue;
        }
        if (isLacking(entry.path(), other)) {
          missing.add(entry.path());
        } else if (other == null) {
          Source.Arrival file = file(entry.path());
          if (!file.exists()) {
            missing.add(entry.path());
          } else if (reason.isEmpty()) {
            reason = compareUntaken(entry, file);
          }
        } else if (other.isAbsent()) {
          missing.add(entry.path());
        } else if (reason.isEmpty() && !answersForItself(other) && entry.digest() != null) {
          reason = mismatch(entry, digest(other, entry));
        }
      }
      return missing.isEmpty() ? reason : waitingForListed(Names.list(missing));
    }

    /** Tells whether a listed file that this folder's delivery does not have belongs to it. */
    private boolean isLacking(String path, @Nullable Delivery taken) {
      Source source = context.view().source(delivery.table());
      return delivery.isFolder()
          && source.takes(path)
          && source.deliveryPath(path).equals(delivery.path())
          && (taken == null || taken.state() == DeliveryState.JOINED);
    }

    /** A listed file that no table takes is read where it is. */
    private Optional<NotReady> compareUntaken(Manifest.Entry entry, Source.Arrival file) {
      if (file.leadsAwayFrom(kept.path())) {
        throw WeirException.badData(
            kept.path() + " lists " + entry.path() + ", which is a link out of its folder");
      }
      if (entry.digest() == null) {
        return Optional.empty();
      }
      String algorithm = entry.algorithm();
      return digests
          .computeIfAbsent(
              List.of(file.path(), algorithm), key -> FileHashes.digest(file, algorithm))
          .map(found -> mismatch(entry, found))
          .orElseGet(() -> waiting("the rest of " + entry.path()));
    }

    private Optional<NotReady> mismatch(Manifest.Entry entry, String found) {
      String finding =
          "%s has the %s checksum %s, but %s says %s"
              .formatted(entry.path(), entry.algorithm(), found, kept.path(), entry.digest());
      return found.equals(entry.digest())
          ? Optional.empty()
          : blockOnceSettled(entry.path(), finding);
    }

    /** Blocks only once the file and the manifest have stopped changing, as an upload does. */
    Optional<NotReady> blockOnceSettled(String path, String finding) {
      Source.Arrival manifest = file(kept.path());
      Delivery copied = taken(path);
      boolean isSettled =
          file(path).hasSettled(context.session().progress())
              && manifest.hasSettled(context.session().progress())
              && (!manifest.exists() || manifest.hasVersion(kept.version()))
              && (copied == null || !hasChanged(copied));
      return isSettled
          ? Optional.of(NotReady.blocked(Verdict.unread(finding(finding))))
          : waiting("an upload to end: " + finding);
    }

    private Optional<NotReady> waitingForListed(String paths) {
      return waiting(paths + ", which " + kept.path() + " lists");
    }

    private Optional<NotReady> waiting(String what) {
      Contract contract = context.view().contract(delivery.table());
      return Optional.of(NotReady.waiting(what, delivery.arrivedAt(), contract, context.now()));
    }

    private Source.Arrival file(String path) {
      return at(delivery, path);
    }
  }

  /** One that is closed or confirmed may belong to the previous drop, which had the same path. */
  private boolean answersForItself(Delivery other) {
    return answering.computeIfAbsent(
        other.id(),
        unused ->
            other.state().isOpen()
                && catalog.of(other).filter(ManifestStore.Listing::confirmed).isEmpty());
  }

  private boolean hasChanged(Delivery delivery) {
    Source.Arrival now = at(delivery, delivery.path());
    return now.exists() && !context.deliveries().hasSeen(delivery.table(), now);
  }

  /** Returns the latest delivery at a path, in any table. */
  private @Nullable Delivery taken(String path) {
    Stream<Contract> tables = context.project().contracts().values().stream();
    Stream<Delivery> found =
        tables
            .filter(each -> !each.isProduct())
            .flatMap(each -> latest(each.table(), path).stream());
    return taken.computeIfAbsent(path, unused -> found.findFirst()).orElse(null);
  }

  Optional<Delivery> latest(String table, String path) {
    return context.standingAt(table, path).reduce((older, newer) -> newer);
  }

  String digest(Delivery delivery, Manifest.Entry entry) {
    if (entry.algorithm().equals("SHA-256")) {
      return delivery.sha256();
    }
    if (delivery.hasErasedCopy()) {
      return ErasedCopy.in(context.lake().raw().file(delivery)).original().md5();
    }
    Path copy = context.lake().raw().file(delivery).path();
    return digests
        .computeIfAbsent(
            List.of(copy, entry.algorithm()),
            unused -> Optional.of(FileHashes.digest(copy, entry.algorithm())))
        .orElseThrow();
  }
}
