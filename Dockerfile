FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p newsvane

FROM debian:bookworm-slim
# The certificates are for sslmode=verify-full, the time zones for --timezone, and curl for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home newsvane \
    && install --directory --owner newsvane --mode 700 /data
COPY --from=build /source/target/release/newsvane /usr/local/bin/
USER 10001
# With PostgreSQL, the search index goes in the cache folder.
ENV NEWSVANE_DATA=/data NEWSVANE_LISTEN=0.0.0.0:8480 XDG_CACHE_HOME=/data
VOLUME /data
EXPOSE 8480
HEALTHCHECK --start-period=10m CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8480/health/ready"]
ENTRYPOINT ["newsvane"]
CMD ["serve"]
