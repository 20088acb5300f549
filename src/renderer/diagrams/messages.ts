export interface DiagramRequest {
  readonly source: string;
  readonly isDark: boolean;
}

export type Drawing =
  { readonly svg: string; readonly width: number; readonly height: number } | { readonly error: string };
