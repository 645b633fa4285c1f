package io.secchi.catalog;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** The tries of a slow property, unless the run is {@link Thoroughness thorough}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@AddLifecycleHook(QuickTries.Hook.class)
public @interface QuickTries {
  int value();

  /** Applies the annotation. */
  final class Hook implements AroundPropertyHook {
    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
      if (!Thoroughness.isThorough()) {
        context
            .attributes()
            .setTries(context.findAnnotation(QuickTries.class).orElseThrow().value());
      }
      return property.execute();
    }
  }
}
