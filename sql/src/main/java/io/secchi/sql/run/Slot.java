package io.secchi.sql.run;

/** A query's place among those that may run at once. Closing it, once, gives it to the next. */
public interface Slot extends AutoCloseable {
  Slot NONE = () -> {};

  @Override
  void close();
}
