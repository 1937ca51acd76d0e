package dev.tideline.consumer.objects;

import dev.tideline.common.Problem;
import dev.tideline.common.config.DatabaseConfig;
import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** A bucket of any S3-compatible store. It needs one operation, a plain PutObject, which every such store has. */
final class S3Store implements ObjectStore {
    private static final List<String> PROPERTIES = List.of("endpoint", "region", "path-style", "session-token");
    private static final Pattern URL = Pattern.compile("s3://([A-Za-z0-9][\\w.-]*)(?:/+(.*?))?/*");
    private static final Pattern ENDPOINT =
            Pattern.compile("(?i)https?://(\\[[\\p{XDigit}:]+]|[a-z0-9.-]+)(:\\d{1,5})?(/[\\w/.-]*)?");

    private final String endpoint;
    private final String bucket;
    private final String prefix;
    private final S3Client client;

    S3Store(DatabaseConfig config) {
        Matcher url = URL.matcher(config.url());
        if (!url.matches()) {
            throw Problem.usage("target.url names no bucket. Write s3://bucket or s3://bucket/prefix.");
        }
        bucket = url.group(1);
        prefix = url.group(2) == null || url.group(2).isEmpty() ? "" : url.group(2) + "/";
        Map<String, String> properties = properties(config);
        endpoint = properties.getOrDefault("endpoint", "").replaceFirst("/+$", "");
        if (!ENDPOINT.matcher(endpoint).matches()) {
            throw Problem.usage(
                    "target.properties.endpoint must be the store's address, such as https://s3.eu-west-1.amazonaws.com.");
        }
        credentials(config);
        String pathStyle = properties.getOrDefault("path-style", "true");
        if (!pathStyle.matches("(?i)true|false")) {
            throw Problem.usage("target.properties.path-style must be true or false.");
        }
        // All that the SDK would otherwise look up, in profiles, the environment or instance metadata, is fixed here.
        client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.of(properties.getOrDefault("region", "us-east-1")))
                .credentialsProvider(() -> credentials(config.current()))
                .defaultsMode(DefaultsMode.LEGACY)
                .overrideConfiguration(
                        all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
                .dualstackEnabled(false)
                .fipsEnabled(false)
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(10))
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .forcePathStyle(Boolean.parseBoolean(pathStyle))
                // Many compatible stores know neither Amazon's newer checksums nor its chunked uploads.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .build();
    }

    /** Asked for with each request, so that keys in files can be rotated. */
    private static AwsCredentials credentials(DatabaseConfig config) {
        String user = config.user();
        String password = config.password();
        if (user == null || user.isBlank() || password == null || password.isBlank()) {
            throw Problem.usage(
                    "An s3:// target needs target.user and target.password: the access key and its secret. Add them.");
        }
        String token = properties(config).get("session-token");
        return token == null
                ? AwsBasicCredentials.create(user, password.strip())
                : AwsSessionCredentials.create(user, password.strip(), token);
    }

    private static Map<String, String> properties(DatabaseConfig config) {
        Map<String, String> properties = new HashMap<>();
        config.properties().forEach((name, value) -> {
            String key = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
            if (!PROPERTIES.contains(key)) {
                throw Problem.usage(
                        "An s3:// target has no property '%s'. Use %s.".formatted(name, String.join(", ", PROPERTIES)));
            }
            if (!value.isBlank()) {
                properties.put(key, value.strip());
            }
        });
        return properties;
    }

    @Override
    public String identity() {
        return endpoint + "/" + bucket + "/" + prefix;
    }

    @Override
    public void put(String name, byte[] content) {
        try {
            client.putObject(
                    request -> request.bucket(bucket).key(prefix + name).contentMD5(Md5Utils.md5AsBase64(content)),
                    RequestBody.fromContentProvider(
                            () -> new ByteArrayInputStream(content), content.length, "application/octet-stream"));
        } catch (S3Exception e) {
            String answer = "%s answered %d %s for bucket %s."
                    .formatted(
                            endpoint,
                            e.statusCode(),
                            Objects.toString(e.awsErrorDetails().errorCode(), "with no code"),
                            bucket);
            throw e.statusCode() >= 500 || e.isThrottlingException()
                    ? Problem.failed(answer + " Check the store.", e)
                    : Problem.usage(
                            answer
                                    + " Check that the bucket exists, target.properties.region, and that the key in target.user and target.password may write to it.");
        } catch (SdkClientException | UncheckedIOException e) {
            throw Problem.failed(
                    "Cannot reach the object store at %s: %s. Check target.properties.endpoint, and that the store is running."
                            .formatted(
                                    endpoint,
                                    Objects.requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
