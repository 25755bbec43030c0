// The features of Chromium that are turned off.

/** A second --disable-features replaces the first, so Playwright's own list is repeated. */
const OF_PLAYWRIGHT = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
  TcpPortRandomizationWin ThirdPartyStoragePartitioning msEdgeUpdateLaunchServicesPreferredVersion
  msForceBrowserSignIn`.split(/\s+/);
/** Even a headless window loads its address bar's popups, in a process that competes with the page. */
const POPUPS = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"];

export const DISABLED_FEATURES_FLAG = `--disable-features=${[...OF_PLAYWRIGHT, ...POPUPS].join()}`;
