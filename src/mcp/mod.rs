//! The MCP server on standard input and output. Its tools only delegate to `commands`.

mod page;
mod prompt;
mod schema;
mod server;
mod tools;

#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::AsyncWriteExt;

use self::server::Server;
use crate::host;
use crate::input::Workspace;

/// How long calls under way may still answer once the input has ended.
const GRACE: Duration = Duration::from_millis(250);

/// Serves until the input ends. The error is a message for the user.
pub fn serve(root: Option<&Path>) -> Result<(), String> {
    let server = Server::new(workspace(root)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|error| format!("the server could not start: {error}"))?;
    let result = runtime.block_on(async {
        // The input passes through a pipe of our own, so that its end is seen at once: rmcp would
        // first wait for the calls under way.
        let (input, mut feed) = tokio::io::duplex(64 << 10);
        let ended = async {
            let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut feed).await;
            let _ = feed.shutdown().await;
            tokio::time::sleep(GRACE).await;
        };
        let served = async {
            match server.serve((input, tokio::io::stdout())).await {
                Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(format!("{error}\nStart the server from an MCP client.")),
            }
        };
        tokio::select! {
            () = ended => Ok(()),
            result = served => result,
        }
    });
    runtime.shutdown_background();
    result
}

fn workspace(root: Option<&Path>) -> Result<Workspace, String> {
    let workspace = match root {
        None => host::workspace().map_err(|error| format!("no working directory: {error}"))?,
        Some(given) => {
            let root = given.canonicalize().ok().filter(|root| root.is_dir());
            let root = root
                .ok_or_else(|| format!("{}: no such directory\nCheck --root.", given.display()))?;
            Workspace { root: Some(root.clone()), ..Workspace::at(root) }
        }
    };
    // Standard input is the protocol, and a pipe could block for ever.
    Ok(Workspace { streams: false, ..workspace })
}
