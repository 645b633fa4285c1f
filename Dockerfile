FROM maven:3-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --no-transfer-progress --projects dist --also-make -Dmaven.test.skip=true package \
    && mkdir /opt/secchi \
    && tar -xzf dist/target/secchi-*.tar.gz --strip-components 1 -C /opt/secchi

FROM eclipse-temurin:17-jre
COPY --from=build /opt/secchi /opt/secchi
ENV PATH=/opt/secchi/bin:$PATH
# Each first command archives the classes of its kind, which the user below could not store.
RUN secchi measure --help >/dev/null \
    && secchi schema --help >/dev/null \
    && useradd --create-home --uid 10001 secchi
USER 10001
WORKDIR /home/secchi
EXPOSE 32010
ENTRYPOINT ["secchi"]
CMD ["--help"]
