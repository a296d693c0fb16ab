package dev.weir.s3;

import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/**
 * Finds the keys that sign requests. The SDK's own chain would end by asking a metadata address
 * that nobody named, and would go on to another identity when one fails.
 *
 * @param variables the standard AWS variables, or the project's settings in their place
 */
record AwsIdentity(Map<String, String> variables, ProfileFile profiles) {
  private static final String KEY = "AWS_ACCESS_KEY_ID";
  private static final String SECRET = "AWS_SECRET_ACCESS_KEY";
  private static final String TOKEN = "AWS_SESSION_TOKEN";
  private static final String PROFILE = "AWS_PROFILE";
  private static final String TOKEN_FILE = "AWS_WEB_IDENTITY_TOKEN_FILE";
  private static final String ROLE = "AWS_ROLE_ARN";
  private static final String SESSION = "AWS_ROLE_SESSION_NAME";
  private static final String STS = "AWS_ENDPOINT_URL_STS";
  private static final String CONTAINER_PATH = "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI";
  private static final String CONTAINER_URL = "AWS_CONTAINER_CREDENTIALS_FULL_URI";
  private static final String NO_METADATA = "AWS_EC2_METADATA_DISABLED";

  private static final Map<String, String> SETTINGS =
      new TreeMap<>(
          Map.of(
              "access_key", KEY, "secret_key", SECRET, "session_token", TOKEN, "profile", PROFILE));

  private static final List<String> ROLE_VARIABLES =
      List.of(TOKEN_FILE, ROLE, SESSION, CONTAINER_PATH, CONTAINER_URL, NO_METADATA);

  static AwsIdentity read(Environment environment, Node settings) {
    Map<String, String> variables = new HashMap<>();
    boolean hasOwnKeys = settings.has("access_key") || settings.has("secret_key");
    if (hasOwnKeys || settings.has("profile")) {
      // The shell's variables are ignored, since its token is not valid for a project's key.
      SETTINGS.forEach(
          (name, standard) ->
              settings
                  .get(name)
                  .ifPresent(node -> variables.put(standard, environment.resolve(node).strip())));
    } else {
      for (String name : Sql.concat(List.copyOf(SETTINGS.values()), ROLE_VARIABLES)) {
        S3ClientSettings.variable(environment, name).ifPresent(value -> variables.put(name, value));
      }
    }
    S3ClientSettings.variable(environment, STS).ifPresent(value -> variables.put(STS, value));
    ProfileFile.Aggregator files = ProfileFile.aggregator();
    if (!hasOwnKeys || settings.has("profile")) {
      file(environment, "AWS_SHARED_CREDENTIALS_FILE", "credentials", ProfileFile.Type.CREDENTIALS)
          .ifPresent(files::addFile);
      file(environment, "AWS_CONFIG_FILE", "config", ProfileFile.Type.CONFIGURATION)
          .ifPresent(files::addFile);
    }
    return new AwsIdentity(variables, files.build());
  }

  private static Optional<ProfileFile> file(
      Environment environment, String variable, String name, ProfileFile.Type type) {
    Optional<String> home = S3ClientSettings.variable(environment, "HOME");
    return S3ClientSettings.variable(environment, variable)
        .or(() -> home.map(unused -> "~/.aws/" + name))
        .map(path -> Path.of(path.startsWith("~/") ? home.orElse("~") + path.substring(1) : path))
        .filter(Files::isReadable)
        .map(
            path -> {
              try {
                return ProfileFile.builder().content(path).type(type).build();
              } catch (RuntimeException e) {
                throw WeirException.invalid(
                    "Cannot read the AWS profiles in " + path + ": " + e.getMessage());
              }
            });
  }

  private String profileName() {
    return variables.getOrDefault(PROFILE, "default");
  }

  Optional<String> ofProfile(String property) {
    return profiles.profile(profileName()).flatMap(profile -> profile.property(property));
  }

  Optional<String> endpointOfProfile() {
    return ofProfile("services")
        .flatMap(name -> profiles.getSection("services", name))
        .flatMap(services -> services.property("s3.endpoint_url"))
        .or(() -> ofProfile("endpoint_url"));
  }

  /** Keys that expire are renewed by the provider. */
  AwsCredentialsProvider keys(Region region) throws IOException {
    String key = variables.getOrDefault(KEY, "");
    String secret = variables.getOrDefault(SECRET, "");
    String token = variables.getOrDefault(TOKEN, "");
    if (variables.containsKey(KEY) || variables.containsKey(SECRET)) {
      if (key.isEmpty() || secret.isEmpty()) {
        throw new IOException(
            "there are no keys, but only half of a pair. Set both AWS_ACCESS_KEY_ID and"
                + " AWS_SECRET_ACCESS_KEY, or access_key and secret_key under s3 in weir.yml.");
      }
      return StaticCredentialsProvider.create(
          token.isEmpty()
              ? AwsBasicCredentials.create(key, secret)
              : AwsSessionCredentials.create(key, secret, token));
    }
    if (variables.containsKey(TOKEN_FILE) && variables.containsKey(ROLE)) {
      return webIdentity(
          variables.getOrDefault(TOKEN_FILE, ""),
          variables.getOrDefault(ROLE, ""),
          variables.getOrDefault(SESSION, "weir"),
          region);
    }
    Optional<String> tokenFile = ofProfile("web_identity_token_file");
    if (tokenFile.isPresent()) {
      return webIdentity(
          tokenFile.get(),
          ofProfile("role_arn").orElse(""),
          ofProfile("role_session_name").orElse("weir"),
          region);
    }
    if (variables.containsKey(PROFILE) && profiles.profile(profileName()).isEmpty()) {
      throw new IOException(
          "there is no AWS profile '"
              + profileName()
              + "'. 'aws configure list-profiles' shows those that there are.");
    }
    if (profiles.profile(profileName()).filter(AwsIdentity::givesKeys).isPresent()) {
      return ProfileCredentialsProvider.builder()
          .profileFile(withRegion(region))
          .profileName(profileName())
          .build();
    }
    if (variables.containsKey(CONTAINER_PATH) || variables.containsKey(CONTAINER_URL)) {
      return ContainerCredentialsProvider.create();
    }
    if ("false".equalsIgnoreCase(variables.get(NO_METADATA))) {
      return InstanceProfileCredentialsProvider.create();
    }
    throw new IOException(
        "there are no keys. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or"
            + " access_key and secret_key under s3 in weir.yml. To use the role of an EC2 instance,"
            + " set AWS_EC2_METADATA_DISABLED=false.");
  }

  private static boolean givesKeys(Profile profile) {
    return Stream.of(
            "aws_access_key_id", "role_arn", "credential_process", "sso_role_name", "login_session")
        .anyMatch(profile.properties()::containsKey);
  }

  /** For a role's profile without a region, the SDK would ask the metadata address for one. */
  private ProfileFile withRegion(Region region) {
    String regions =
        profiles.profiles().keySet().stream()
            .map(name -> "[" + name + "]\nregion = " + region.id() + "\n")
            .collect(Collectors.joining());
    return ProfileFile.aggregator()
        .addFile(profiles)
        .addFile(ProfileFile.builder().content(regions).type(ProfileFile.Type.CREDENTIALS).build())
        .build();
  }

  private AwsCredentialsProvider webIdentity(
      String tokenFile, String role, String session, Region region) {
    StsClientBuilder sts =
        StsClient.builder()
            .region(region)
            .credentialsProvider(AnonymousCredentialsProvider.create());
    Optional.ofNullable(variables.get(STS)).map(URI::create).ifPresent(sts::endpointOverride);
    return StsWebIdentityTokenFileCredentialsProvider.builder()
        .stsClient(sts.build())
        .webIdentityTokenFile(Path.of(tokenFile))
        .roleArn(role)
        .roleSessionName(session)
        .build();
  }

  @Override
  public String toString() {
    return "AWS identity";
  }
}
