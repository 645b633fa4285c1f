package io.secchi.cli.durability;

import io.secchi.catalog.NeedsMinio;

@NeedsMinio
class KillOnMinioTest extends KillTest {
  @Override
  Trial trial() {
    return scenario.onMinio();
  }

  @Override
  int stride() {
    return 7;
  }
}
