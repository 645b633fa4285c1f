package io.secchi.catalog;

import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** What takes long to make and is only read, so that all tests of a JVM share one of each class. */
public final class SharedResources {
  /** Gives them to a method that has them as a parameter. */
  public static final class Resolver extends TypeBasedParameterResolver<SharedResources> {
    @Override
    public SharedResources resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return new SharedResources(context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL));
    }
  }

  private final ExtensionContext.Store store;

  private SharedResources(ExtensionContext.Store store) {
    this.store = store;
  }

  /** Makes it at the first call, and closes it after the last test. */
  public <T extends AutoCloseable> T get(Class<T> type, Callable<T> make) throws Exception {
    T resource = store.get(type, type);
    if (resource == null) {
      resource = make.call();
      store.put(type, resource);
    }
    return resource;
  }
}
