import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

/** A component whose code loads on first use. Unlike `lazy`, which React holds back for 300 ms, it shows as soon as it can. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let cached: { default: ComponentType<Props> } | undefined;
  return function OnDemand(props: Props): ReactNode {
    const [loaded, setLoaded] = useState(cached);
    useEffect(() => void load().then((module) => setLoaded((cached = module))), []);
    return loaded && <loaded.default {...props} />;
  };
}
