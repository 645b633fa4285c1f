package io.secchi.cli.durability;

import io.secchi.catalog.NeedsMinio;

@NeedsMinio
class ExportKillOnMinioTest extends ExportKillTest {
  @Override
  Trial trial() {
    return scenario.onMinio();
  }
}
