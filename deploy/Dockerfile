# The server and the website. From the repository's root: docker build -f deploy/Dockerfile -t actionblocks .

FROM node:24-trixie-slim AS website
WORKDIR /src/actionblocks_website
COPY actionblocks_website/package.json actionblocks_website/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY actionblocks_website ./
RUN npm run build


FROM python:3.13-slim-trixie AS server
WORKDIR /src
COPY deploy/requirements.txt ./
RUN python -m venv /app/venv \
    && /app/venv/bin/pip install --no-cache-dir --no-deps --only-binary :all: --requirement requirements.txt \
    && pip install --no-cache-dir hatchling==1.33.0
COPY README.md pyproject.toml hatch_build.py ./
COPY actionblocks_server actionblocks_server
COPY --from=website /src/actionblocks_server/site actionblocks_server/site
# The one hook would build the website, which the stage above has done.
RUN hatchling build --target wheel --no-hooks \
    && /app/venv/bin/pip install --no-cache-dir --no-deps dist/*.whl \
    && /app/venv/bin/pip check


FROM python:3.13-slim-trixie
WORKDIR /app
COPY --from=server /app/venv venv
COPY --chmod=644 deploy/healthcheck.py ./
ENV PATH=/app/venv/bin:$PATH
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["python", "healthcheck.py", "8080"]
# No shell comes in between, so SIGTERM reaches the server and starts its drain.
ENTRYPOINT ["actionblocks"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
