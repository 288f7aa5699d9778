ARG GO_IMAGE=golang:1.26

# Go cross-compiles, so the build stage needs no emulation.
FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" \
      -o /rootfs/usr/local/bin/flaketriage ./cmd/flaketriage \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs/ca-certificates.crt \
 && install -D -m 644 LICENSE /rootfs/usr/share/doc/flaketriage/LICENSE \
 && echo 'nonroot:x:65532:65532::/tmp:/sbin/nologin' >/rootfs/etc/passwd \
 && install -d -m 1777 /rootfs/tmp /rootfs/work

FROM scratch
LABEL org.opencontainers.image.source=https://github.com/flaketriage/flaketriage \
      org.opencontainers.image.description="Names the root cause of a failed Kubernetes e2e run" \
      org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /rootfs /
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/flaketriage"]
