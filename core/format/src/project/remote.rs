//! Git remote addresses.

/// A user name this long is a token used as one.
const TOKEN_LENGTH: usize = 20;

/// The address without a password, a token or a query, none of which may be committed.
pub fn without_credentials(url: &str) -> String {
    strip(url, TOKEN_LENGTH)
}

/// For what we write: over HTTP even a short user name may be a token, and no reader needs it.
pub fn without_login(url: &str) -> String {
    strip(url, 0)
}

fn strip(url: &str, token_length: usize) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let is_web = scheme.to_ascii_lowercase().contains("http");
    // An unescaped password may hold a slash, so with a colon the last `@` ends it.
    let authority = rest.split('/').next().unwrap_or_default();
    let has_port = authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let at = authority
        .rfind('@')
        .or_else(|| rest.rfind('@').filter(|_| authority.contains(':') && !has_port));
    let (login, address) = at.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    let user = match login.split_once(':') {
        Some((user, _)) if !is_web => user,
        Some(_) => "",
        None if is_web && login.len() >= token_length => "",
        None => login,
    };
    let address = if is_web { address.split('?').next().unwrap_or_default() } else { address };
    format!("{scheme}://{user}{}{address}", if user.is_empty() { "" } else { "@" })
}

/// The last segment, less `.git`.
pub fn repo_name(url: &str) -> &str {
    let name = url.trim().trim_end_matches('/').rsplit(['/', ':', '\\']).next().unwrap_or_default();
    name.strip_suffix(".git").unwrap_or(name)
}

/// The same for each way to write one repository's address.
pub fn identity(url: &str) -> String {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let address = address.split_once('@').map_or(address, |(_, address)| address);
    address.trim_end_matches('/').trim_end_matches(".git").replace(':', "/").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_user_names_stay() {
        let clean = "https://host/x.git";
        for url in [
            "https://bob:TOKEN@host/x.git",
            "https://bob:a/b@c@host/x.git",
            "https://ghp_0123456789abcdefghij@host/x.git",
            "https://host/x.git?private_token=a",
        ] {
            assert_eq!(without_credentials(url), clean);
        }
        assert_eq!(without_credentials("ssh://git:secret@host/x"), "ssh://git@host/x");
        assert_eq!(without_login("https://short@host/x.git"), clean);
        assert_eq!(without_login("ssh://git@host/x"), "ssh://git@host/x");
        for url in [
            "git@host:a/x.git",
            "ssh://git@host:22/x",
            "https://bob@host/x",
            "https://host:8443/@team/x",
        ] {
            assert_eq!(without_credentials(url), url);
        }
    }
}
