package io.secchi.cli.durability;

import io.secchi.catalog.NeedsMinio;

@NeedsMinio
class SideBySideOnMinioTest extends SideBySideTest {
  @Override
  Trial trial() {
    return scenario.onMinio();
  }

  @Override
  int stride() {
    return 4;
  }
}
