package dev.weir.s3;

import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.store.ObjectStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps one client for each set of settings, because a client takes long to build. */
public final class S3Provider implements ObjectStore.Provider {
  private static final Map<S3ClientSettings, S3Store> STORES = new ConcurrentHashMap<>();

  @Override
  public ObjectStore open(Environment environment, @Nullable Node settings) {
    return STORES.computeIfAbsent(S3ClientSettings.read(environment, settings), S3Store::new);
  }
}
